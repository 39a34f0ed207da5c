//! An entry as a row of the table `entries`.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row, ToSql, params};

use super::store::{Entry, Owner, Past, Role};
use crate::storage::json_column;

pub(super) const COLUMNS: &str = "id, server, wrapped, identity, folder, slot, question, role, label, tool, message, value, text, schema, uses, used_at, pulled, stays, arguments";
pub(super) const PAST_COLUMNS: &str = "id, value, role, tool, message, used_at, pulled, arguments";

/// The owner as `?1` to `?4`, and then `more`.
pub(super) fn with_owner<'a>(owner: &'a Owner, more: &[&'a dyn ToSql]) -> Vec<&'a dyn ToSql> {
    let own: [&dyn ToSql; 4] = [&owner.server, &owner.wrapped, &owner.identity, &owner.folder];
    [&own, more].concat()
}

/// Displaces nothing.
pub(super) fn insert(connection: &Connection, entry: &Entry) -> rusqlite::Result<()> {
    let Entry { owner, slot, question, role, label, tool, message, arguments, text, pulled, stays, .. } = entry;
    let (value, used_at) = (entry.value.to_string(), entry.used_at as i64);
    let words = [label, tool, message, arguments].into_iter().flatten().chain([text, &value]);
    let words = words.map(|part| part.to_lowercase()).collect::<Vec<_>>().join("\n");
    let (uses, schema) = (entry.uses as i64, entry.schema.to_string());
    let role = stored_name(*role);
    let rest = params![
        slot, question, role, label, tool, message, value, text, schema, uses, used_at, pulled, stays, arguments, words
    ];
    connection
        .prepare_cached(&format!(
            "INSERT INTO entries ({COLUMNS}, words) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        ))?
        .execute(&*with_owner(owner, rest))
        .map(drop)
}

pub(super) fn entry(row: &Row<'_>) -> rusqlite::Result<Entry> {
    Ok(Entry {
        id: row.get(0)?,
        owner: Owner { server: row.get(1)?, wrapped: row.get(2)?, identity: row.get(3)?, folder: row.get(4)? },
        slot: row.get(5)?,
        question: row.get(6)?,
        role: row.get(7)?,
        label: row.get(8)?,
        tool: row.get(9)?,
        message: row.get(10)?,
        value: json_column(row, 11)?,
        text: row.get(12)?,
        schema: json_column(row, 13)?,
        uses: count(row, 14)?,
        used_at: count(row, 15)?,
        pulled: row.get(16)?,
        stays: row.get(17)?,
        arguments: row.get(18)?,
    })
}

pub(super) fn past(row: &Row<'_>) -> rusqlite::Result<Past> {
    Ok(Past {
        id: row.get(0)?,
        value: json_column(row, 1)?,
        role: row.get(2)?,
        tool: row.get(3)?,
        message: row.get(4)?,
        used_at: count(row, 5)?,
        pulled: row.get(6)?,
        arguments: row.get(7)?,
    })
}

pub(super) fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::unsigned_abs)
}

fn stored_name(role: Role) -> &'static str {
    match role {
        Role::Applies => "applies",
        Role::Offered => "offered",
        Role::Unlisted => "unlisted",
    }
}

impl FromSql for Role {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let (name, roles) = (value.as_str()?, [Self::Applies, Self::Offered, Self::Unlisted]);
        roles.into_iter().find(|role| stored_name(*role) == name).ok_or(FromSqlError::InvalidType)
    }
}
