//! A way into a sandbox from outside its network namespace: a socket file is visible from both sides.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use seatrial_model::Value;

const SOCKET: &str = "api.sock";

/// Inside: passes connections to the socket file on to the API server.
pub(super) fn listen(folder: &Path, port: u16) -> io::Result<()> {
    let listener = UnixListener::bind(folder.join(SOCKET))?;
    thread::spawn(move || {
        for file in listener.incoming().flatten() {
            thread::spawn(move || join(&TcpStream::connect((Ipv4Addr::LOCALHOST, port))?, &file));
        }
    });
    Ok(())
}

/// Outside: passes connections to a loopback port on to the socket file, and writes a kubeconfig for that port.
pub(super) fn expose(folder: &Path, inner_kubeconfig: &Path) -> Result<PathBuf> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let mut config = Value::from_json(&std::fs::read_to_string(inner_kubeconfig)?)?;
    for cluster in config.entry("clusters").items_mut() {
        cluster.entry("cluster").set("server", format!("https://{}", listener.local_addr()?));
    }
    let (kubeconfig, socket) = (folder.join("kubeconfig"), folder.join(SOCKET));
    UnixStream::connect(&socket).context("cannot reach the sandbox; is TMPDIR too long for a socket's path?")?;
    std::fs::write(&kubeconfig, config.to_json())?;
    thread::spawn(move || {
        for port in listener.incoming().flatten() {
            let socket = socket.clone();
            thread::spawn(move || join(&port, &UnixStream::connect(socket)?));
        }
    });
    Ok(kubeconfig)
}

fn join(port: &TcpStream, file: &UnixStream) -> io::Result<()> {
    thread::scope(|scope| {
        scope.spawn(|| pass(port, file, || file.shutdown(Shutdown::Both)));
        pass(file, port, || port.shutdown(Shutdown::Both))
    })
}

fn pass(mut from: impl Read, mut to: impl Write, close: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let copied = io::copy(&mut from, &mut to);
    close().and(copied.map(drop))
}
