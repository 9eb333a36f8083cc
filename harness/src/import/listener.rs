//! The loopback server that the browser extension Competitive Companion posts problems to.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::companion::Task;
use crate::address::Address;
use crate::message::Diagnostic;
use crate::units::Bytes;

/// The extension posts to all of these ports. Those of the most popular editors come last, so that
/// we are unlikely to take one that an editor wants.
const PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// The most bytes in a request's first line and headers.
const LARGEST_HEAD: usize = 64 << 10;
const LARGEST_BODY: Bytes = Bytes::mib(32);
/// How long a client may take to send its whole request.
const REQUEST_TIME_LIMIT: Duration = Duration::from_secs(10);
/// How long to wait after failing to accept a connection, as when file descriptors have run out.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// A port that has been bound, and is not yet being served.
pub struct Listener {
    pub port: u16,
    /// Why each port that was tried before this one could not be used.
    pub notes: Vec<String>,
    sockets: Vec<TcpListener>,
}

impl Listener {
    /// Binds the given port, or else the first free one that the extension posts to.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let ports = match port {
            Some(port) => vec![port],
            None => PORTS.to_vec(),
        };
        let mut notes = Vec::new();
        for port in ports {
            match bind_loopback(port) {
                Ok(sockets) => {
                    let port = sockets[0].local_addr()?.port();
                    return Ok(Self { port, notes, sockets });
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    let culprit = "an editor's plug-in or another `judge listen`";
                    notes.push(format!("port {port} is in use, perhaps by {culprit}"));
                }
                Err(error) => notes.push(format!("cannot listen on port {port}: {error}")),
            }
        }
        let ports = PORTS.map(|port| port.to_string()).join(", ");
        let help = format!("stop the other program, or use --port with another of {ports}");
        Err(Diagnostic::from_lines(&notes.join("\n")).help(help).into())
    }

    /// Starts serving in the background. The receiver gets each problem as it comes, and an error
    /// for each refused request that the user should hear of.
    pub fn tasks(self) -> Receiver<Result<Task>> {
        let (sender, receiver) = channel();
        for socket in self.sockets {
            let sender = sender.clone();
            thread::spawn(move || accept_connections(&socket, &sender));
        }
        receiver
    }
}

/// Binds a port on both loopback addresses, since `localhost` may mean either. A machine without
/// IPv6 makes do with one. Port 0 stands for any port that is free on both.
fn bind_loopback(port: u16) -> io::Result<Vec<TcpListener>> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, v4.local_addr()?.port())) {
        Ok(v6) => Ok(vec![v4, v6]),
        Err(error) if error.kind() != ErrorKind::AddrInUse => Ok(vec![v4]),
        // `v4` is still bound during this call, so the system picks another port.
        Err(_) if port == 0 => bind_loopback(0),
        Err(error) => Err(error),
    }
}

/// Serves each connection on a thread of its own, so that a stalled client holds up no other.
fn accept_connections(socket: &TcpListener, tasks: &Sender<Result<Task>>) {
    for stream in socket.incoming() {
        let tasks = tasks.clone();
        let started =
            stream.and_then(|stream| thread::Builder::new().spawn(move || serve(stream, &tasks)));
        if started.is_err() {
            thread::sleep(PAUSE_AFTER_ERROR);
        }
    }
}

/// Why a request was not accepted.
struct Refusal {
    /// The HTTP status to reply with.
    status: &'static str,
    /// What to tell the user, or `None` if the request is not worth their attention.
    reason: Option<String>,
}

impl Refusal {
    fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: Some(reason.into()) }
    }

    fn silent(status: &'static str) -> Self {
        Self { status, reason: None }
    }
}

impl From<io::Error> for Refusal {
    fn from(_: io::Error) -> Self {
        Self::silent("408 Request Timeout")
    }
}

/// Reads one request and replies to it. The problem is only passed on here, and is saved by another
/// thread, so the reply comes before the extension gives up waiting.
fn serve(stream: TcpStream, tasks: &Sender<Result<Task>>) {
    let mut connection = Connection { stream, deadline: Instant::now() + REQUEST_TIME_LIMIT };
    match read_task(&mut connection) {
        Ok(task) => {
            let _ = tasks.send(Ok(task));
            connection.reply("200 OK", "");
        }
        Err(Refusal { status, reason: Some(reason) }) => {
            let _ = tasks.send(Err(anyhow!("refused a request: {reason}")));
            connection.reply(status, &reason);
        }
        Err(Refusal { status, reason: None }) => connection.reply(status, ""),
    }
}

fn read_task(connection: &mut Connection) -> Result<Task, Refusal> {
    let head = read_head(connection)?;
    if head.expects_continue {
        connection.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = vec![0; head.body_length];
    head.start_of_body.as_slice().chain(connection).read_exact(&mut body)?;
    serde_json::from_slice(&body)
        .map_err(|error| Refusal::new("400 Bad Request", format!("it is not a problem: {error}")))
}

/// What is needed from the headers of an acceptable request in order to read its body.
struct Head {
    body_length: usize,
    /// Whether the client waits for a `100 Continue` before it sends the body.
    expects_continue: bool,
    /// The bytes that arrived after the headers, in the same read.
    start_of_body: Vec<u8>,
}

/// Reads up to the end of a request's headers, and checks them.
fn read_head(connection: &mut Connection) -> Result<Head, Refusal> {
    let mut received = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let length = connection.read(&mut chunk)?;
        if length == 0 {
            return Err(io::Error::from(ErrorKind::UnexpectedEof).into());
        }
        received.extend(&chunk[..length]);

        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received) {
            Ok(httparse::Status::Complete(head_length)) => {
                check_request(&request)?;
                return Ok(Head {
                    body_length: body_length(&request)?,
                    expects_continue: header(&request, "expect").is_some(),
                    start_of_body: received[head_length..].to_vec(),
                });
            }
            Ok(httparse::Status::Partial) if received.len() <= LARGEST_HEAD => {}
            _ => {
                let reason = "it is not HTTP, or its headers are too long";
                return Err(Refusal::new("400 Bad Request", reason));
            }
        }
    }
}

/// Accepts only a POST that no web page has sent.
fn check_request(request: &httparse::Request) -> Result<(), Refusal> {
    // Any page can post here, and its browser then names it in `Origin`. A page that has rebound
    // its own name to loopback sends no foreign origin, but that name shows in `Host`.
    let has_good_origin = header(request, "origin").is_none_or(is_browser_extension);
    let has_good_host = header(request, "host").is_none_or(is_loopback);
    if !has_good_origin || !has_good_host {
        let reason = "it comes from a web page, not from the extension";
        return Err(Refusal::new("403 Forbidden", reason));
    }
    if request.method != Some("POST") {
        return Err(Refusal::silent("405 Method Not Allowed"));
    }
    Ok(())
}

/// Whether an origin is one such as `chrome-extension://…` or `moz-extension://…`.
fn is_browser_extension(origin: &str) -> bool {
    origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}

fn is_loopback(host: &str) -> bool {
    Address::parse(&format!("http://{host}")).is_ok_and(|address| address.is_loopback())
}

fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let stated = header(request, "content-length");
    let Some(length) = stated.and_then(|length| length.trim().parse::<u64>().ok()) else {
        return Err(Refusal::new("411 Length Required", "it does not give its length"));
    };
    if length > LARGEST_BODY.0 {
        let reason = format!("it is larger than {LARGEST_BODY}");
        return Err(Refusal::new("413 Content Too Large", reason));
    }
    Ok(length as usize)
}

/// The value of a header. One that is not UTF-8 counts as present and empty.
fn header<'a>(request: &httparse::Request<'_, 'a>, name: &str) -> Option<&'a str> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(str::from_utf8(header.value).unwrap_or_default())
}

/// A connection with one deadline for all its reads.
struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    /// Sends the reply and closes the connection. Errors are ignored, as the client may have left.
    fn reply(mut self, status: &str, body: &str) {
        let length = body.len();
        let reply = format!(
            "HTTP/1.1 {status}\r\n\
             Content-Type: text/plain\r\n\
             Content-Length: {length}\r\n\
             Connection: close\r\n\
             \r\n\
             {body}"
        );
        let _ = self.stream.write_all(reply.as_bytes());
        // Closing with bytes unread would reset the connection and lose the reply.
        let _ = self.stream.shutdown(Shutdown::Write);
        let _ = io::copy(&mut self, &mut io::sink());
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Once the deadline has passed no time is left, and setting a timeout of zero is an error.
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(time_left))?;
        self.stream.read(buffer)
    }
}
