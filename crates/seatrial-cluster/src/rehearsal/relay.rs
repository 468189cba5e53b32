//! Carries connections between network namespaces, through socket files: those are visible from both sides.

use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr};
use std::path::Path;
use std::thread;

use socket2::{Domain, SockAddr, Socket, Type};

pub(super) fn listen_at(file: &Path) -> io::Result<Socket> {
    with_address(file, listen)
}

pub(super) fn connect_to(file: &Path) -> io::Result<Socket> {
    with_address(file, connect)
}

/// On loopback; with 0, at a free port.
pub(super) fn listen_at_port(port: u16) -> io::Result<Socket> {
    listen(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())
}

pub(super) fn connect_to_port(port: u16) -> io::Result<Socket> {
    connect(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())
}

/// Joins each connection to the one that `onward` opens for it, until this process ends.
pub(super) fn serve(listener: Socket, onward: impl Fn(&Socket) -> io::Result<Socket> + Clone + Send + 'static) {
    thread::spawn(move || {
        while let Ok((near, _)) = listener.accept() {
            let onward = onward.clone();
            thread::spawn(move || join(&near, &onward(&near)?));
        }
    });
}

/// An address holds about 100 bytes. A longer path is reached through its open folder.
fn with_address(file: &Path, act: fn(&SockAddr) -> io::Result<Socket>) -> io::Result<Socket> {
    match (SockAddr::unix(file), file.parent().zip(file.file_name())) {
        #[cfg(target_os = "linux")]
        (Err(_), Some((folder, name))) => {
            let folder = std::fs::File::open(folder)?;
            let descriptor = std::os::fd::AsRawFd::as_raw_fd(&folder);
            act(&SockAddr::unix(Path::new("/proc/self/fd").join(descriptor.to_string()).join(name))?)
        }
        (address, _) => act(&address?),
    }
}

fn listen(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.bind(address).and_then(|()| socket.listen(128)).map(|()| socket)
}

fn connect(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.connect(address).map(|()| socket)
}

fn join(near: &Socket, far: &Socket) -> io::Result<()> {
    // Small writes would each wait for the last one's acknowledgement.
    for socket in [near, far].into_iter().filter(|it| it.local_addr().is_ok_and(|at| at.domain() == Domain::IPV4)) {
        socket.set_tcp_nodelay(true)?;
    }
    thread::scope(|scope| {
        scope.spawn(|| pass(near, far));
        pass(far, near)
    })
}

fn pass(mut from: &Socket, mut to: &Socket) -> io::Result<()> {
    let copied = io::copy(&mut from, &mut to);
    to.shutdown(Shutdown::Both).and(copied.map(drop))
}
