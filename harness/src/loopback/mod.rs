//! Serves HTTP to programs on this machine.
//!
//! `hyper` reads and writes the protocol. Each connection carries one request, and has a thread of
//! its own, so a [`Service`] may block and a stalled client holds up no other.

mod brief;
mod connection;

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
pub use hyper::{Method, StatusCode};

use crate::address::Address;
use crate::units::Bytes;
pub use brief::Serving;
use connection::Connection;

/// The most bytes in a request's first line and headers.
const LARGEST_HEAD: usize = 64 << 10;
/// How long to wait after failing to accept a connection, as when file descriptors have run out.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub type Response = hyper::Response<Full<hyper::body::Bytes>>;

/// What answers the requests on a port.
pub trait Service: Send + Sync + 'static {
    const LARGEST_BODY: Bytes;

    /// Decides whether a request is let in. Its body has not been read yet.
    fn admit(&self, head: &Head) -> Result<(), Refusal>;

    fn respond(&self, head: &Head, body: &[u8]) -> Result<Response, Refusal>;

    /// Hears of each refusal that has a reason, before the client does.
    fn refused(&self, _reason: &str) {}
}

/// A request's first line and its headers.
pub struct Head(Parts);

/// Why a request was not accepted.
pub struct Refusal {
    status: StatusCode,
    /// The reason is absent if the request is not worth the user's attention.
    reason: Option<String>,
}

/// A port that has been bound, and is not yet being served.
pub struct Port {
    pub number: u16,
    sockets: Vec<TcpListener>,
}

impl Port {
    /// Binds a port on both loopback addresses, since `localhost` may mean either. A machine without
    /// IPv6 makes do with one. Port 0 stands for any port that is free on both.
    pub fn bind(asked_for: u16) -> io::Result<Self> {
        let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, asked_for))?;
        let number = v4.local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, number)) {
            Ok(v6) => Ok(Self { number, sockets: vec![v4, v6] }),
            Err(error) if error.kind() != ErrorKind::AddrInUse => {
                Ok(Self { number, sockets: vec![v4] })
            }
            // `v4` is still bound during this call, so the system picks another port.
            Err(_) if asked_for == 0 => Self::bind(0),
            Err(error) => Err(error),
        }
    }

    /// Serves in the background, for as long as the process lives.
    pub fn serve(self, service: impl Service) {
        let service = Arc::new(service);
        for socket in self.sockets {
            let service = service.clone();
            thread::spawn(move || accept_connections(&socket, &service));
        }
    }
}

fn accept_connections(socket: &TcpListener, service: &Arc<impl Service>) {
    for stream in socket.incoming() {
        let service = service.clone();
        let start = |stream| thread::Builder::new().spawn(move || serve(stream, &*service));
        if stream.and_then(start).is_err() {
            thread::sleep(PAUSE_AFTER_ERROR);
        }
    }
}

fn serve(stream: TcpStream, service: &impl Service) {
    if let Some(connection) = exchange(stream, service) {
        connection.close();
    }
}

/// Reads one request and writes its reply. The connection that is returned has yet to be closed.
fn exchange(stream: TcpStream, service: &impl Service) -> Option<Connection> {
    let mut connection = Connection::new(stream).ok()?;
    let handler = service_fn(|request| async {
        let answered = answer(service, request).await;
        Ok::<_, Infallible>(answered.unwrap_or_else(|refusal| refusal.into_response(service)))
    });
    // Without `half_close`, hyper would read on to see whether the client has left, and that blocks.
    let exchange = http1::Builder::new()
        .half_close(true)
        .keep_alive(false)
        .max_buf_size(LARGEST_HEAD)
        .serve_connection(&mut connection, handler);
    if pollster::block_on(exchange).is_err_and(|error| error.is_parse()) {
        service.refused("it is not HTTP, or its headers are too long");
    }
    Some(connection)
}

async fn answer<S: Service>(
    service: &S,
    request: hyper::Request<Incoming>,
) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let head = Head(head);
    service.admit(&head)?;

    let too_large = || {
        let reason = format!("it is larger than {}", S::LARGEST_BODY);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if body.size_hint().lower() > S::LARGEST_BODY.0 {
        return Err(too_large());
    }
    match Limited::new(body, S::LARGEST_BODY.0 as usize).collect().await {
        Ok(body) => service.respond(&head, &body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Err(Refusal::silent(StatusCode::REQUEST_TIMEOUT)),
    }
}

/// Makes a reply with the status 200.
pub fn response(content_type: &'static str, body: impl Into<hyper::body::Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

impl Head {
    pub fn method(&self) -> &Method {
        &self.0.method
    }

    pub fn path(&self) -> &str {
        self.0.uri.path()
    }

    /// The value of a parameter in the address, as it is written there.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self.0.uri.query()?.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The value of a header. One that is not ASCII counts as present and empty.
    pub fn header(&self, name: &str) -> Option<&str> {
        Some(self.0.headers.get(name)?.to_str().unwrap_or_default())
    }

    /// Whether `Host` names another machine. A web page that has rebound its own name to loopback
    /// sends no foreign origin, but that name shows here.
    pub fn has_foreign_host(&self) -> bool {
        let Some(host) = self.header("host") else { return false };
        !Address::parse(&format!("http://{host}")).is_ok_and(|address| address.is_loopback())
    }
}

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: Some(reason.into()) }
    }

    pub fn silent(status: StatusCode) -> Self {
        Self { status, reason: None }
    }

    fn into_response(self, service: &impl Service) -> Response {
        if let Some(reason) = &self.reason {
            service.refused(reason);
        }
        let mut response = response("text/plain; charset=utf-8", self.reason.unwrap_or_default());
        *response.status_mut() = self.status;
        response
    }
}
