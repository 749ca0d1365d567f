//! Reading one table of the file, so that every complaint has its line and a suggestion.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::RigFileError;

/// The header's pins are GPIO 0 to 27, and 0 and 1 are kept for a HAT's EEPROM.
const USABLE_PINS: RangeInclusive<f64> = 2.0..=27.0;
/// Below this likeness a suggestion is more likely to mislead.
const LEAST_LIKENESS: f64 = 0.78;

pub type Result<T> = std::result::Result<T, RigFileError>;
type Value<'a> = Spanned<DeValue<'a>>;

/// The whole text, and the pins that its tables have taken so far.
pub struct Document<'a> {
    text: &'a str,
    claims: RefCell<Vec<(u8, String, usize)>>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, claims: RefCell::default() }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    pub fn root(&'a self, table: &'a DeTable<'a>) -> Section<'a> {
        Section { document: self, table, name: String::new(), line: None }
    }
}

pub struct Section<'a> {
    document: &'a Document<'a>,
    table: &'a DeTable<'a>,
    name: String,
    line: Option<usize>,
}

impl<'a> Section<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// A complaint about `key`, at its line or else at the table's.
    pub fn refuse(&self, key: &str, complaint: impl Display) -> RigFileError {
        RigFileError { line: self.line_of(key), message: format!("{} {complaint}", self.path(key)) }
    }

    /// Refuses any key but these.
    pub fn allow(&self, known: &[&[&str]]) -> Result<()> {
        let known = known.concat();
        let unknown = self.table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let key = key.get_ref();
        Err(self.refuse(key, format!("is not a setting here; {}", suggest(key, &known))))
    }

    /// The value of a key that has no default.
    pub fn need<T>(&self, key: &str, example: &str, value: Result<Option<T>>) -> Result<T> {
        value?.ok_or_else(|| self.refuse(key, format!("is missing; add a line such as `{key} = {example}`")))
    }

    pub fn section(&self, key: &str) -> Result<Option<Section<'a>>> {
        let Some(value) = self.table.get(key) else { return Ok(None) };
        let name = self.path(key);
        match value.get_ref() {
            DeValue::Table(table) => {
                Ok(Some(Section { document: self.document, table, name, line: self.line_of(key) }))
            }
            _ => Err(self.refuse(key, format!("must be a section; begin it with the line `[{name}]`"))),
        }
    }

    pub fn need_section(&self, key: &str) -> Result<Section<'a>> {
        let message = format!("the section [{}] is missing; the example rig files show what it holds", self.path(key));
        self.section(key)?.ok_or(RigFileError { line: self.line, message })
    }

    /// Which of `kinds` the section is. Letter case and dashes do not matter.
    pub fn kind(&self, kinds: &[&'static str]) -> Result<&'static str> {
        let Some(kind) = self.text("kind")? else {
            let near = self.table.keys().map(Spanned::get_ref).find(|key| likeness(key, "kind") >= LEAST_LIKENESS);
            return Err(match near {
                Some(key) => self.refuse(key, "is not a setting here; did you mean `kind`?"),
                None => self.refuse("kind", format!("is missing; {}", suggest("", kinds))),
            });
        };
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' ', '/'], "");
        let found = kinds.iter().find(|known| plain(known) == plain(kind)).copied();
        found.ok_or_else(|| self.refuse("kind", format!("cannot be {kind:?}; {}", suggest(kind, kinds))))
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.read(key, |value| {
            let text = value.get_ref().as_str().map(str::trim);
            text.filter(|text| !text.is_empty() && !text.contains(char::is_control))
                .ok_or_else(|| self.refuse(key, "must be some text in double quotes, on one line"))
        })
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        let complain = || self.refuse(key, "must be true or false, without quotes");
        Ok(self.read(key, |value| value.get_ref().as_bool().ok_or_else(complain))?.unwrap_or(false))
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.read(key, |value| self.number_in(key, value, &range))
    }

    pub fn whole(&self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        match self.number(key, f64::from(*range.start())..=f64::from(*range.end()))? {
            Some(number) if number.fract() != 0.0 => Err(self.refuse(key, "must be a whole number")),
            number => Ok(number.map(|number| number as u32)),
        }
    }

    pub fn numbers<const N: usize>(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<[f64; N]>> {
        self.list(key, |value| self.number_in(key, value, &range))
    }

    /// A pin that nothing else uses.
    pub fn pin(&self, key: &str) -> Result<Option<u8>> {
        self.read(key, |value| self.claim(key, value))
    }

    pub fn pins<const N: usize>(&self, key: &str) -> Result<Option<[u8; N]>> {
        self.list(key, |value| self.claim(key, value))
    }

    fn path(&self, key: &str) -> String {
        let key = key.escape_debug();
        if self.name.is_empty() { key.to_string() } else { format!("{}.{key}", self.name) }
    }

    fn typed(&self, value: &Value) -> &str {
        self.document.text.get(value.span()).unwrap_or_default()
    }

    fn line_of(&self, key: &str) -> Option<usize> {
        self.table.get_key_value(key).map(|(key, _)| self.document.line_at(key.span().start)).or(self.line)
    }

    fn read<T>(&self, key: &str, read: impl FnOnce(&'a Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.table.get(key).map(read).transpose()
    }

    fn list<T, const N: usize>(&self, key: &str, read: impl Fn(&Value) -> Result<T>) -> Result<Option<[T; N]>> {
        let complain = || self.refuse(key, format!("must be {N} numbers in square brackets, with commas between"));
        self.read(key, |value| {
            let items = value.get_ref().as_array().filter(|items| items.len() == N).ok_or_else(complain)?;
            items.iter().map(read).collect::<Result<Vec<T>>>()?.try_into().map_err(|_| complain())
        })
    }

    fn any_number(&self, key: &str, value: &Value) -> Result<f64> {
        let number = match value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| self.refuse(key, "must be a plain number, without quotes or a unit"))
    }

    fn number_in(&self, key: &str, value: &Value, range: &RangeInclusive<f64>) -> Result<f64> {
        match self.any_number(key, value)? {
            number if range.contains(&number) => Ok(number),
            _ => {
                Err(self
                    .refuse(key, format!("cannot be {}; use {} to {}", self.typed(value), range.start(), range.end())))
            }
        }
    }

    fn claim(&self, key: &str, value: &Value) -> Result<u8> {
        let number = self.any_number(key, value)?;
        if !USABLE_PINS.contains(&number) || number.fract() != 0.0 {
            let advice = "use a GPIO (BCM) number from 2 to 27, not the pin's place on the header";
            return Err(self.refuse(key, format!("cannot be {}; {advice}", self.typed(value))));
        }
        let (pin, path) = (number as u8, self.path(key));
        let shares = |path: &str| path.starts_with("motion.") && path.ends_with(".enable_pin");
        let mut claims = self.document.claims.borrow_mut();
        if let Some((_, owner, line)) =
            claims.iter().find(|claim| claim.0 == pin && !(shares(&claim.1) && shares(&path)))
        {
            return Err(self
                .refuse(key, format!("uses GPIO {pin}, as does {owner} on line {line}; give each a pin of its own")));
        }
        claims.push((pin, path, self.document.line_at(value.span().start)));
        Ok(pin)
    }
}

fn likeness(typed: &str, known: &str) -> f64 {
    strsim::jaro_winkler(&typed.to_lowercase(), known)
}

fn suggest(typed: &str, known: &[&str]) -> String {
    let nearest = known.iter().map(|name| (likeness(typed, name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness >= LEAST_LIKENESS => format!("did you mean `{name}`?"),
        _ => format!("use one of: {}", known.join(", ")),
    }
}
