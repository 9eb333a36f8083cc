//! The loopback server that Competitive Companion posts to.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::companion::Task;
use crate::message::Diagnostic;
use crate::units::Bytes;

/// The extension posts to all of these. Those of the most popular editors come last.
const PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
const LARGEST_HEAD: usize = 64 << 10;
const LARGEST_BODY: Bytes = Bytes::mib(32);
const DEADLINE: Duration = Duration::from_secs(10);

pub struct Listener {
    pub port: u16,
    pub notes: Vec<String>,
    sockets: Vec<TcpListener>,
}

impl Listener {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let mut notes = Vec::new();
        for port in port.as_ref().map_or(&PORTS[..], std::slice::from_ref) {
            match bind_both(*port) {
                Ok(sockets) => {
                    return Ok(Self { port: sockets[0].local_addr()?.port(), notes, sockets });
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    notes.push(format!("port {port} is in use, perhaps by an editor's plug-in or another `judge listen`"));
                }
                Err(error) => notes.push(format!("cannot listen on port {port}: {error}")),
            }
        }
        let ports = PORTS.map(|port| port.to_string()).join(", ");
        let help = format!("stop the other program, or use --port with another of {ports}");
        Err(Diagnostic::from_lines(&notes.join("\n")).help(help).into())
    }

    /// The problems as they come, and the reasons for which requests were refused.
    pub fn tasks(self) -> Receiver<Result<Task>> {
        let (sender, receiver) = channel();
        for socket in self.sockets {
            let sender = sender.clone();
            thread::spawn(move || {
                for stream in socket.incoming() {
                    let sender = sender.clone();
                    // A thread each, so that a stalled client holds up no other.
                    let started = stream.and_then(|stream| {
                        thread::Builder::new().spawn(move || serve(stream, &sender))
                    });
                    if started.is_err() {
                        thread::sleep(Duration::from_millis(100));
                    }
                }
            });
        }
        receiver
    }
}

/// `localhost` may mean either address. A machine without IPv6 makes do with one.
fn bind_both(port: u16) -> io::Result<Vec<TcpListener>> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, v4.local_addr()?.port())) {
        Ok(v6) => Ok(vec![v4, v6]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            if port == 0 {
                bind_both(0)
            } else {
                Err(error)
            }
        }
        Err(_) => Ok(vec![v4]),
    }
}

struct Refusal {
    status: &'static str,
    /// Absent where it is not worth the user's attention.
    reason: Option<String>,
}

fn refusal(status: &'static str, reason: impl Into<String>) -> Refusal {
    Refusal { status, reason: Some(reason.into()) }
}

impl From<io::Error> for Refusal {
    fn from(_: io::Error) -> Self {
        Self { status: "408 Request Timeout", reason: None }
    }
}

fn serve(stream: TcpStream, tasks: &Sender<Result<Task>>) {
    let mut connection = Connection { stream, deadline: Instant::now() + DEADLINE };
    // The work happens on another thread, so the reply comes well within the extension's patience.
    let (status, reason) = match read_task(&mut connection) {
        Ok(task) => {
            let _ = tasks.send(Ok(task));
            ("200 OK", String::new())
        }
        Err(Refusal { status, reason }) => {
            if let Some(reason) = &reason {
                let _ = tasks.send(Err(anyhow!("refused a request: {reason}")));
            }
            (status, reason.unwrap_or_default())
        }
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close",
        reason.len()
    );
    let _ = connection.stream.write_all(format!("{head}\r\n\r\n{reason}").as_bytes());
    // Closing with bytes unread would reset the connection and lose the reply.
    let _ = connection.stream.shutdown(Shutdown::Write);
    let _ = io::copy(&mut connection, &mut io::sink());
}

fn read_task(connection: &mut Connection) -> Result<Task, Refusal> {
    let mut received = Vec::new();
    let (head_length, body_length, expects_continue) = loop {
        let mut chunk = [0; 4096];
        match connection.read(&mut chunk)? {
            0 => return Err(io::Error::from(ErrorKind::UnexpectedEof).into()),
            length => received.extend(&chunk[..length]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received) {
            Ok(httparse::Status::Complete(length)) => {
                break (length, admit(&request)?, header(&request, "expect").is_some());
            }
            Ok(httparse::Status::Partial) if received.len() <= LARGEST_HEAD => {}
            _ => {
                return Err(refusal(
                    "400 Bad Request",
                    "it is not HTTP, or its headers are too long",
                ));
            }
        }
    };
    if expects_continue {
        connection.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = vec![0; body_length];
    received[head_length..].chain(connection).read_exact(&mut body)?;
    serde_json::from_slice(&body)
        .map_err(|error| refusal("400 Bad Request", format!("it is not a problem: {}", error)))
}

/// Returns the length of the body.
fn admit(request: &httparse::Request) -> Result<usize, Refusal> {
    let is_extension = |origin: &str| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    let is_local = |host: &str| {
        crate::address::Address::parse(&format!("http://{host}"))
            .is_ok_and(|address| address.is_loopback())
    };
    // Any page can post here, and one that rebinds its own name to loopback sends no foreign origin.
    if !header(request, "origin").is_none_or(is_extension)
        || !header(request, "host").is_none_or(is_local)
    {
        return Err(refusal("403 Forbidden", "it comes from a web page, not from the extension"));
    }
    if request.method != Some("POST") {
        return Err(Refusal { status: "405 Method Not Allowed", reason: None });
    }
    match header(request, "content-length").and_then(|length| length.trim().parse::<u64>().ok()) {
        None => Err(refusal("411 Length Required", "it does not give its length")),
        Some(length) if length > LARGEST_BODY.0 => {
            Err(refusal("413 Content Too Large", format!("it is larger than {LARGEST_BODY}")))
        }
        Some(length) => Ok(length as usize),
    }
}

fn header<'a>(request: &httparse::Request<'_, 'a>, name: &str) -> Option<&'a str> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(str::from_utf8(header.value).unwrap_or_default())
}

/// A connection with one deadline for all its reads.
struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Once it has passed, the timeout is zero, which is an error.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}
