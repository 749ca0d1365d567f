//! Addresses that a phone or tablet can open, and their QR codes.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use qrcode::render::{svg, unicode::Dense1x2};
use qrcode::{EcLevel, QrCode};

/// How Linux begins the names of wired and wireless ports, unlike those of bridges and tunnels.
const PHYSICAL_PORTS: [&str; 3] = ["en", "eth", "wl"];

/// `http://HOST:PORT` for a server bound to `listening`. For "every address", HOST is this machine's on the local network.
pub fn origin(listening: SocketAddr) -> String {
    let mut address = listening;
    if address.ip().is_unspecified() {
        let ports = if_addrs::get_if_addrs().unwrap_or_default();
        address.set_ip(most_reachable(ports.iter().map(|port| (port.name.as_str(), port.ip()))));
    }
    format!("http://{address}")
}

fn most_reachable<'a>(ports: impl Iterator<Item = (&'a str, IpAddr)>) -> IpAddr {
    let candidates = ports.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if !address.is_loopback() => Some((name, address)),
        _ => None,
    });
    let physical = |name: &str| PHYSICAL_PORTS.iter().any(|start| name.starts_with(start));
    let best =
        candidates.min_by_key(|(name, address)| (address.is_link_local(), !physical(name), !address.is_private()));
    best.map_or(Ipv4Addr::LOCALHOST, |(_, address)| address).into()
}

/// The QR code of `url` in block characters, for a terminal with light text. Empty if it is too long for one.
pub fn qr_text(url: &str) -> String {
    let draw = |code: QrCode| code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    QrCode::with_error_correction_level(url, EcLevel::L).map(draw).unwrap_or_default()
}

/// The QR code of `url` as an SVG picture. Empty if it is too long for one.
pub fn qr_svg(url: &str) -> String {
    QrCode::new(url).map(|code| code.render::<svg::Color>().build()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wifi_is_preferred_to_loopback_bridges_and_unconfigured_ports() {
        let ports =
            [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "169.254.3.4"), ("wlan0", "192.168.1.20")];
        let best = |ports: &[(&str, &str)]| most_reachable(ports.iter().map(|&(name, ip)| (name, ip.parse().unwrap())));
        assert_eq!(best(&ports).to_string(), "192.168.1.20");
        assert_eq!(best(&ports[..1]).to_string(), "127.0.0.1");
    }

    #[test]
    fn a_chosen_address_is_kept() {
        assert_eq!(origin("[::1]:8080".parse().unwrap()), "http://[::1]:8080");
    }
}
