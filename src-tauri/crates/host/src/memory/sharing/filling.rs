//! Decides which shared values fill in a form. Two computers may each have kept it without knowing of the other, as
//! for two payees. Then none of its shared values fills, so that no form gets a mix of both, and all are offered.

use std::collections::BTreeSet;

use super::Route;
use super::ledger::{AT_PLACE, Ledger, Place};

/// The records that want to fill in a field.
fn claims() -> String {
    format!("FROM shared WHERE {AT_PLACE} AND account = ?5 AND scope = ?6 AND state = 'fills'")
}

fn own_rows() -> String {
    format!("wrapped = 0 AND folder = '' AND {AT_PLACE}")
}

/// Who wants to fill in one field.
struct Claims {
    values: u32,
    any_pulled: bool,
    /// A value that was kept here and never shared fills it, and goes on doing so.
    is_private: bool,
    /// That value could not have been shared, so it is no sign of another answer to the form.
    stays: bool,
}

impl Ledger<'_> {
    /// For the forms that have these fields.
    pub(super) fn settle(&self, places: impl IntoIterator<Item = Place>) -> rusqlite::Result<()> {
        let mut left: BTreeSet<Place> = places.into_iter().collect();
        while let Some(place) = left.pop_first() {
            let Some(route) = self.plan.route(&place.server) else { continue };
            let fields = self.form_of(&place)?;
            let claims = fields.iter().map(|field| self.claims_to(field, &route)).collect::<Result<Vec<_>, _>>()?;
            let has_crossed = claims.iter().any(|it| it.values > 1)
                || claims.iter().any(|it| it.is_private && !it.stays) && claims.iter().any(|it| it.any_pulled);
            for (field, claims) in fields.iter().zip(claims) {
                left.remove(field);
                if !claims.is_private {
                    self.fill(field, &route, if has_crossed { Filling::None } else { Filling::Claimed })?;
                }
            }
        }
        Ok(())
    }

    /// The fields that were kept for the same tool and message.
    fn form_of(&self, place: &Place) -> rusqlite::Result<Vec<Place>> {
        let select = format!(
            "SELECT DISTINCT slot, question FROM entries INDEXED BY entries_by_form
             WHERE server = ?1 AND identity = ?2 AND wrapped = 0 AND folder = '' AND question <> ''
             AND (tool, message) IN (SELECT tool, message FROM entries WHERE {}) UNION SELECT ?3, ?4",
            own_rows()
        );
        let field = |row: &rusqlite::Row<'_>| Ok(Place { slot: row.get(0)?, question: row.get(1)?, ..place.clone() });
        self.connection.prepare_cached(&select)?.query_map(&*place.and(&[]), field)?.collect()
    }

    fn claims_to(&self, place: &Place, route: &Route<'_>) -> rusqlite::Result<Claims> {
        let (claims, rows) = (claims(), own_rows());
        let select = format!(
            "SELECT count(DISTINCT value), coalesce(max(post = 'pulled'), 0),
                (SELECT stays FROM entries WHERE {rows} AND role = 'applies' AND NOT pulled
                 AND value NOT IN (SELECT value {claims}))
             {claims}"
        );
        let values = place.and(&[&route.account.digest, &route.scope]);
        let (values, any_pulled, private): (_, _, Option<bool>) =
            self.connection.prepare_cached(&select)?.query_row(&*values, |row| row.try_into())?;
        Ok(Claims { values, any_pulled, is_private: private.is_some(), stays: private == Some(true) })
    }

    fn fill(&self, place: &Place, route: &Route<'_>, filling: Filling) -> rusqlite::Result<()> {
        let (claims, rows, fills) = (claims(), own_rows(), filling == Filling::Claimed);
        let winner = format!("(SELECT value {claims} AND ?7)");
        let is_own = format!("EXISTS (SELECT 1 {claims} AND post <> 'pulled')");
        let steps = [
            format!("UPDATE entries SET role = 'offered' WHERE {rows} AND role = 'applies' AND value IS NOT {winner}"),
            format!(
                "UPDATE entries SET role = 'applies', pulled = NOT {is_own}
                 WHERE {rows} AND role = 'offered' AND value = {winner}"
            ),
        ];
        let values = place.and(&[&route.account.digest, &route.scope, &fills]);
        steps.iter().try_for_each(|step| self.connection.prepare_cached(step)?.execute(&*values).map(drop))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Filling {
    /// With the one value that its records have.
    Claimed,
    None,
}
