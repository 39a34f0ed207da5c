mod apps;
mod connect;
mod pasting;
mod support;
