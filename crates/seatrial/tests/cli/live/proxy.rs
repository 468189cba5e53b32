//! Stands between a command and the real server, and makes one of its writes go wrong.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::site::{SANDBOX, kubectl};

/// What becomes of the chosen request.
pub enum Fault {
    /// The server never sees it, and the answer is a 500.
    Refuse,
    /// The server carries it out, this is called, and no answer comes.
    After(Box<dyn Fn() + Send + Sync>),
    /// This is called, and the request then goes on as usual.
    Before(Box<dyn Fn() + Send + Sync>),
}

/// `kubectl proxy`, which does the TLS and the authentication.
pub struct Upstream(Child, String);

impl Upstream {
    pub fn start() -> Upstream {
        let mut command = kubectl();
        command
            .args(["proxy", "--port=0", "--kubeconfig"])
            .arg(SANDBOX.kubeconfig())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        Upstream(child, greeting.split_whitespace().last().unwrap().into())
    }

    /// Serves on a port of its own, with the fault on the write of this number, counted from 0. Dry runs do not count.
    /// Returns a kubeconfig for it, and the count of writes.
    pub fn with_fault(&self, number: usize, fault: Fault) -> (String, Arc<AtomicUsize>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let kubeconfig = format!(
            "{{apiVersion: v1, kind: Config, current-context: c, contexts: [{{name: c, context: {{cluster: c, user: u}}}}], \
             users: [{{name: u, user: {{}}}}], clusters: [{{name: c, cluster: {{server: 'http://{}'}}}}]}}",
            listener.local_addr().unwrap()
        );
        let (writes, fault, upstream) = (Arc::new(AtomicUsize::new(0)), Arc::new(fault), self.1.clone());
        let counted = writes.clone();
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (writes, fault, upstream) = (writes.clone(), fault.clone(), upstream.clone());
                let fault_for_write = move || (writes.fetch_add(1, Ordering::SeqCst) == number).then_some(fault);
                std::thread::spawn(move || relay(connection, &upstream, fault_for_write));
            }
        });
        (kubeconfig, counted)
    }
}

impl Drop for Upstream {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Passes one request on, and closes the connection.
fn relay(
    mut client: TcpStream,
    upstream: &str,
    fault_for_write: impl FnOnce() -> Option<Arc<Fault>>,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(client.try_clone()?);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let is_dry_run =
        head.concat().contains("dryRun=All") || String::from_utf8_lossy(&body).contains(r#""dryRun":["All"]"#);
    let fault = head.first().filter(|line| !line.starts_with("GET") && !is_dry_run).and_then(|_| fault_for_write());
    match fault.as_deref() {
        Some(Fault::Refuse) => {
            return client.write_all(b"HTTP/1.1 500 Failed\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        }
        Some(Fault::Before(meddle)) => meddle(),
        _ => {}
    }
    let mut server = TcpStream::connect(upstream)?;
    server.write_all(&[format!("{}\r\nConnection: close\r\n\r\n", head.join("\r\n")).as_bytes(), &body].concat())?;
    let mut answer = Vec::new();
    server.read_to_end(&mut answer)?;
    match fault.as_deref() {
        Some(Fault::After(strike)) => strike(),
        _ => client.write_all(&answer)?,
    }
    client.shutdown(Shutdown::Both)
}
