//! The bundled demo server: something to try Midcall on with no Node and no network.
//!
//! It speaks both protocol eras on both transports. All that it keeps is in memory.

mod calendar;
mod eras;
mod handler;
mod library;
mod protected;
mod step;
mod tools;
mod verbatim;
mod world;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use rmcp::service::ServerInitializeError;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt};
use tokio::net::TcpListener;

use crate::handler::Demo;
pub use crate::protected::{Keeper, serve_with_sign_in};

/// Serves one client on stdin and stdout, until stdin closes.
pub async fn serve_stdio() -> io::Result<()> {
    match verbatim::Verbatim(Demo::default()).serve(rmcp::transport::stdio()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// Serves Streamable HTTP at `/mcp`. `listener` must be on a loopback address, since the demo has no sign-in.
pub async fn serve_http(listener: TcpListener) -> io::Result<()> {
    let routes = mcp_route(listener.local_addr()?, Demo::default())?;
    axum::serve(listener, routes).await
}

fn mcp_route(address: SocketAddr, demo: impl ServerHandler + Clone) -> io::Result<axum::Router> {
    if !address.ip().is_loopback() {
        let message = format!("the demo listens on loopback only, not on {address}");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(["localhost".to_owned(), address.ip().to_string()])
        .with_allowed_origins(["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"]);
    let service =
        StreamableHttpService::new(move || Ok(demo.clone()), Arc::new(LocalSessionManager::default()), config);
    Ok(axum::Router::new().route_service("/mcp", service).layer(axum::middleware::map_response(verbatim::over_http)))
}
