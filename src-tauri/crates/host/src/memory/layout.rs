//! The tables of `memory.db`, and the way to them from the released version.
//!
//! A row of `shared` is one record of shared memory. Its `state` is `fills`, `offered`, `forgotten` or `note`. Its
//! `post` is `waiting`, `withheld` or `arrived` if it was made here, and otherwise `pulled`.

use crate::storage::Layout;

pub(super) static LAYOUT: Layout = Layout {
    file: "memory.db",
    holds: "your remembered answers",
    durable: true,
    tables: "CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            server TEXT NOT NULL, identity TEXT NOT NULL, slot TEXT NOT NULL,
            uses INTEGER NOT NULL, used_at INTEGER NOT NULL, value TEXT NOT NULL,
            label TEXT, tool TEXT, message TEXT, text TEXT NOT NULL, words TEXT NOT NULL, schema TEXT NOT NULL,
            wrapped INTEGER NOT NULL DEFAULT 0, folder TEXT, question TEXT NOT NULL DEFAULT '',
            role TEXT NOT NULL DEFAULT 'offered', dismissed_for TEXT, pulled INTEGER NOT NULL DEFAULT 0,
            stays INTEGER NOT NULL DEFAULT 0, arguments TEXT
        );
        CREATE INDEX entries_by_slot ON entries
            (server, wrapped, identity, slot, used_at, id, folder, role, value, tool, message, pulled, arguments);
        CREATE INDEX entries_by_question ON entries (server, wrapped, identity, question, role, folder);
        CREATE INDEX entries_by_form ON entries (server, identity, tool, message);
        CREATE TABLE shared (
            account TEXT NOT NULL, id TEXT NOT NULL, scope TEXT NOT NULL, server TEXT NOT NULL, identity TEXT NOT NULL,
            state TEXT NOT NULL, post TEXT NOT NULL, slot TEXT, question TEXT, value TEXT, text TEXT,
            made_at INTEGER NOT NULL, UNIQUE (account, id)
        );
        CREATE INDEX shared_by_question ON shared (server, identity, question, slot)",
    oldest: 2,
    migrations: &[
        // Earlier answers have no question and no folder, so they are offered, in every folder. The slot of a field
        // with a generic name loses the digest of its tool and message, which have columns of their own.
        // Without its form, any checkbox or choice may have been a confirmation, so it is not shared.
        "DROP INDEX entries_by_slot;
        ALTER TABLE entries ADD COLUMN wrapped INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE entries ADD COLUMN folder TEXT;
        ALTER TABLE entries ADD COLUMN question TEXT NOT NULL DEFAULT '';
        ALTER TABLE entries ADD COLUMN role TEXT NOT NULL DEFAULT 'offered';
        ALTER TABLE entries ADD COLUMN dismissed_for TEXT;
        ALTER TABLE entries ADD COLUMN pulled INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE entries ADD COLUMN stays INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE entries ADD COLUMN arguments TEXT;
        UPDATE entries SET stays = slot LIKE 'boolean:%' OR slot LIKE 'choice:%'
            OR slot LIKE 'text:%' AND (text NOT GLOB '*[^0-9 -]*' OR instr(coalesce(message, ''), text) > 0);
        UPDATE entries SET role = 'applies' WHERE label IS NULL;
        UPDATE entries SET slot = substr(slot, 1, instr(slot, ':')) || substr(slot, instr(slot, ':') + 65)
            WHERE label IS NOT NULL AND message IS NOT NULL;
        CREATE INDEX entries_by_slot ON entries
            (server, wrapped, identity, slot, used_at, id, folder, role, value, tool, message, pulled, arguments);
        CREATE INDEX entries_by_question ON entries (server, wrapped, identity, question, role, folder);
        CREATE INDEX entries_by_form ON entries (server, identity, tool, message);
        CREATE TABLE shared (
            account TEXT NOT NULL, id TEXT NOT NULL, scope TEXT NOT NULL, server TEXT NOT NULL, identity TEXT NOT NULL,
            state TEXT NOT NULL, post TEXT NOT NULL, slot TEXT, question TEXT, value TEXT, text TEXT,
            made_at INTEGER NOT NULL, UNIQUE (account, id)
        );
        CREATE INDEX shared_by_question ON shared (server, identity, question, slot)",
    ],
};
