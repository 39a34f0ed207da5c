//! The places that `plan_trip` knows, and what it suggests in each.

use crate::step::ToolError;

/// Values and titles, in the order of [`City::ideas`].
pub(super) const INTERESTS: [(&str, &str); 3] = [("food", "Food"), ("culture", "Culture"), ("hiking", "Hiking")];

pub(super) struct City {
    pub(super) id: &'static str,
    pub(super) name: &'static str,
    pub(super) country: &'static str,
    pub(super) ideas: [&'static str; 3],
}

const fn city(id: &'static str, name: &'static str, country: &'static str, ideas: [&'static str; 3]) -> City {
    City { id, name, country, ideas }
}

#[rustfmt::skip]
const CITIES: &[City] = &[
    city("tokyo", "Tokyo", "Japan", ["Breakfast at Tsukiji Outer Market", "Sensō-ji before the crowds", "The trails up Mount Takao"]),
    city("kyoto", "Kyoto", "Japan", ["Graze through Nishiki Market", "Kiyomizu-dera, then Gion at dusk", "Over the hill from Kurama to Kibune"]),
    city("osaka", "Osaka", "Japan", ["Takoyaki in Dōtonbori", "A play at the National Bunraku Theatre", "The path to Minoh Falls"]),
    city("rome", "Rome", "Italy", ["Lunch at Testaccio Market", "The Forum and the Palatine", "Out along the Appian Way"]),
    city("florence", "Florence", "Italy", ["The stalls of Sant'Ambrogio", "A morning in the Uffizi", "Uphill to Fiesole"]),
    city("naples", "Naples", "Italy", ["Pizza on Via dei Tribunali", "The National Archaeological Museum", "The crater rim of Vesuvius"]),
    city("lisbon", "Lisbon", "Portugal", ["Custard tarts in Belém", "An evening of fado in Alfama", "The wooded hills of Sintra"]),
    city("porto", "Porto", "Portugal", ["Grilled fish in Matosinhos", "The tiles of São Bento station", "Along the Douro to the sea"]),
    city("mexico-city", "Mexico City", "Mexico", ["Tostadas at Coyoacán Market", "The National Museum of Anthropology", "The forest of Desierto de los Leones"]),
    city("oaxaca", "Oaxaca", "Mexico", ["Mole at Mercado 20 de Noviembre", "The ruins of Monte Albán", "Village to village in the Sierra Norte"]),
];

/// The cities that `place` may mean: several for a country, one for a city.
pub(super) fn find(place: &str) -> Result<Vec<&'static City>, ToolError> {
    let named =
        |city: &&City| [city.id, city.name, city.country].iter().any(|name| name.eq_ignore_ascii_case(place.trim()));
    let cities: Vec<_> = CITIES.iter().filter(named).collect();
    if !cities.is_empty() {
        return Ok(cities);
    }
    let known: Vec<_> = CITIES
        .chunk_by(|a, b| a.country == b.country)
        .map(|cities| {
            format!("{} ({})", cities[0].country, cities.iter().map(|city| city.name).collect::<Vec<_>>().join(", "))
        })
        .collect();
    Err(format!("The demo does not know \"{place}\". It knows {}.", known.join(", ")).into())
}
