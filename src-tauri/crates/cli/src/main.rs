//! `midcall`: the command line.

use std::net::Ipv4Addr;

use clap::Parser;

#[derive(Parser)]
#[command(name = "midcall", version)]
enum Command {
    /// Run the demo server
    Demo {
        /// Serve Streamable HTTP on this loopback port instead of stdio; 0 picks a free one
        #[arg(long, value_name = "PORT")]
        http: Option<u16>,
    },
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let Command::Demo { http } = Command::parse();
    let Some(port) = http else { return midcall_demo::serve_stdio().await };
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    eprintln!("http://{}/mcp", listener.local_addr()?);
    midcall_demo::serve_http(listener).await
}
