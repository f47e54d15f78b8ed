//! Writes the names of times in many languages, from the Unicode CLDR, in the form of
//! `query/vocabulary.txt`. Only the table is shipped: the libraries format, and cannot parse.

use std::error::Error;
use std::path::Path;

use icu_calendar::{Date, Gregorian};
use icu_datetime::FixedCalendarDateTimeFormatter as Formatter;
use icu_datetime::fieldsets::{E, M, MD};
use icu_experimental::relativetime::options::Numeric;
use icu_experimental::relativetime::{RelativeTimeFormatter, RelativeTimeFormatterOptions};
use icu_locale_core::Locale;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Each with its sense.
type Phrases = Vec<(String, String)>;

const LOCALES: &str =
    "en de es fr it pt nl sv da nb fi pl cs ru uk tr el ar he fa hi id vi th zh zh-Hant ja ko";
/// One number of each plural form that any of them has.
const COUNTS: [i32; 7] = [1, 2, 3, 5, 11, 21, 100];

fn main() -> Result<()> {
    let mut table = String::new();
    for tag in LOCALES.split(' ') {
        let locale: Locale = format!("{tag}-u-ca-gregory-nu-latn").parse()?;
        let mut phrases = [counted(&locale)?, months(&locale)?, weekdays(&locale)?].concat();
        phrases.sort();
        phrases.dedup();
        table += &format!("[{}]\n", locale.id.language);
        table.extend(phrases.iter().map(|(sense, phrase)| format!("{sense}: {phrase}\n")));
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("locale-times.txt"), table)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

/// `yesterday`, `last week`, `# months ago`.
fn counted(locale: &Locale) -> Result<Phrases> {
    let mut phrases = Phrases::new();
    for unit in ["day", "week", "month", "year"] {
        let new = match unit {
            "day" => RelativeTimeFormatter::try_new_long_day,
            "week" => RelativeTimeFormatter::try_new_long_week,
            "month" => RelativeTimeFormatter::try_new_long_month,
            _ => RelativeTimeFormatter::try_new_long_year,
        };
        let written = |numeric, back: i32| -> Result<String> {
            let options = RelativeTimeFormatterOptions::default().with_numeric(numeric);
            Ok(new(locale.into(), options)?.format((-back).into()).to_string())
        };
        for back in 0..=2 {
            let named = written(Numeric::Auto, back)?;
            if named == written(Numeric::Always, back)? {
                continue;
            }
            // People often leave out the article of "la semana pasada".
            let bare = named
                .split_once([' ', '’'])
                .filter(|(article, rest)| article.chars().count() <= 2 && rest.contains(' '));
            let forms = bare.map(|it| it.1).into_iter().chain([named.as_str()]);
            phrases.extend(forms.map(|form| (format!("back {unit} {back}"), form.to_owned())));
        }
        for count in COUNTS {
            let (ago, digits) = (written(Numeric::Always, count)?, count.to_string());
            let number = if ago.contains(&digits) { "#" } else { &digits };
            phrases.push((format!("ago {unit} {number}"), ago.replace(&digits, "#")));
        }
    }
    Ok(phrases)
}

fn months(locale: &Locale) -> Result<Phrases> {
    let alone = |fields| Formatter::<Gregorian, M>::try_new(locale.into(), fields);
    let (long, short) = (alone(M::long())?, alone(M::medium())?);
    let dated = Formatter::<Gregorian, MD>::try_new(locale.into(), MD::long())?;
    let mut phrases = Phrases::new();
    for month in 1..=12 {
        let date = Date::try_new_gregorian(2024, month, 15)?;
        let mut names = vec![long.format(&date).to_string()];
        // Other languages' short names are too often words.
        let is_safe = |name: &String| {
            locale.id.language.as_str() == "en" || name.starts_with(char::is_numeric)
        };
        names.extend(Some(short.format(&date).to_string()).filter(is_safe));
        // Beside a day, a month may be in another case. It is the word that the next month lacks.
        let next = dated.format(&Date::try_new_gregorian(2024, month % 12 + 1, 15)?).to_string();
        let is_name = |word: &&str| {
            word.starts_with(char::is_alphabetic) && !next.split(' ').any(|other| other == *word)
        };
        names.extend(dated.format(&date).to_string().split(' ').filter(is_name).map(String::from));
        names.retain(|name| name.contains(char::is_alphabetic));
        phrases.extend(names.into_iter().map(|name| (format!("month {month}"), name)));
    }
    Ok(phrases)
}

fn weekdays(locale: &Locale) -> Result<Phrases> {
    let formatter = Formatter::<Gregorian, E>::try_new(locale.into(), E::long())?;
    let named = |day: u8| {
        // 2024 began on a Monday.
        let date = Date::try_new_gregorian(2024, 1, 1 + day)?;
        Ok((format!("weekday {day}"), formatter.format(&date).to_string()))
    };
    (0..7).map(named).collect()
}
