//! Plain names for colours.

use crate::Lab;

/// Everyday names. A common name has several shades, so that it wins over a rarer one unless it is taken.
const NAMES: [(&str, &[[u8; 3]]); 24] = [
    ("red", &[[200, 45, 40], [245, 25, 35], [225, 80, 70]]),
    ("orange", &[[235, 140, 65], [255, 130, 10], [200, 135, 80]]),
    ("yellow", &[[240, 220, 90], [255, 245, 20], [250, 200, 20]]),
    ("green", &[[60, 175, 70], [20, 140, 20], [60, 215, 40]]),
    ("blue", &[[55, 50, 195], [15, 30, 240], [45, 105, 225]]),
    ("purple", &[[115, 45, 150], [140, 50, 220], [128, 0, 128]]),
    ("pink", &[[232, 96, 126], [250, 160, 190], [250, 90, 170]]),
    ("brown", &[[125, 75, 15], [140, 85, 55]]),
    ("grey", &[[100, 100, 104], [145, 145, 150]]),
    ("white", &[[245, 245, 245]]),
    ("black", &[[20, 20, 22]]),
    ("light-blue", &[[88, 164, 228], [160, 210, 245]]),
    ("light-green", &[[110, 215, 130], [165, 245, 175]]),
    ("dark-green", &[[20, 100, 50]]),
    ("olive", &[[125, 150, 25], [135, 150, 90]]),
    ("lime", &[[170, 230, 60]]),
    ("cyan", &[[50, 225, 225]]),
    ("teal", &[[25, 145, 145]]),
    ("navy", &[[25, 35, 105]]),
    ("magenta", &[[225, 45, 210]]),
    ("lilac", &[[185, 140, 230]]),
    ("maroon", &[[120, 25, 45]]),
    ("beige", &[[220, 185, 145]]),
    ("silver", &[[195, 197, 203]]),
];

/// A second choice of name that is further off than this, in ΔE, would mislead.
const FURTHEST_SECOND_CHOICE: f32 = 32.0;

/// A different one-word name for each sRGB colour. When the fitting names run out they are numbered: `green-2`.
pub fn name_colours(colours: &[[u8; 3]]) -> Vec<String> {
    let mut offers = Vec::new();
    for (index, &colour) in colours.iter().enumerate() {
        for (name, shades) in NAMES {
            let distance = |&shade: &[u8; 3]| Lab::from_srgb(shade).distance(Lab::from_srgb(colour));
            offers.push((shades.iter().map(distance).fold(f32::MAX, f32::min), index, name));
        }
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut names = vec![String::new(); colours.len()];
    for &(_, index, name) in offers.iter().take_while(|offer| offer.0 < FURTHEST_SECOND_CHOICE) {
        if names[index].is_empty() && !names.iter().any(|taken| taken == name) {
            names[index] = name.into();
        }
    }
    for &(_, index, name) in &offers {
        if names[index].is_empty() {
            let numbered = (1..).map(|number| if number == 1 { name.into() } else { format!("{name}-{number}") });
            names[index] = numbered.into_iter().find(|name| !names.contains(name)).unwrap_or_default();
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_plain_and_never_shared() {
        assert_eq!(name_colours(&[[255, 0, 0], [0, 0, 255], [120, 120, 120]]), ["red", "blue", "grey"]);
        assert_eq!(name_colours(&[[196, 138, 90], [140, 155, 105]]), ["orange", "olive"], "as a camera dulls them");
        assert_eq!(
            name_colours(&[[0, 0, 255], [0, 0, 250], [0, 0, 255]]).iter().filter(|name| *name == "blue").count(),
            1
        );
    }
}
