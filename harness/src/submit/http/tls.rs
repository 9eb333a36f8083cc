//! Runs ureq's connections over TLS.
//!
//! ureq has TLS of its own, but offers no way to replace its check of certificates, and `trust.rs`
//! needs to. This file only passes bytes between ureq and rustls. It makes no decision about trust.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::Error;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
    TransportAdapter,
};

/// The last step in a chain of connectors. It wraps a connection to an `https` address in TLS, and
/// passes any other connection on unchanged.
#[derive(Debug)]
pub struct TlsConnector {
    config: Arc<ClientConfig>,
}

/// A connection whose handshake has succeeded.
pub struct TlsTransport {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    /// The unencrypted bytes that ureq writes and reads.
    buffers: LazyBuffers,
}

impl TlsConnector {
    pub fn new(config: ClientConfig) -> Self {
        Self { config: Arc::new(config) }
    }

    /// Completes the TLS handshake over a plain connection. The server's certificate is checked
    /// here, before any byte of the request is written.
    fn handshake(
        &self,
        details: &ConnectionDetails,
        plain: impl Transport,
    ) -> Result<TlsTransport, Error> {
        // An address has square brackets round an IPv6 host, and a certificate does not.
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(|_| Error::BadUri(host.into()))?;
        let mut connection =
            ClientConnection::new(self.config.clone(), name).map_err(io::Error::other)?;

        let mut socket = TransportAdapter::new(plain.boxed(), details.current_time.clone());
        socket.set_timeout(details.timeout);
        connection.complete_io(&mut socket)?;

        let config = details.config;
        Ok(TlsTransport {
            stream: StreamOwned::new(connection, socket),
            buffers: LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size()),
        })
    }
}

impl<Plain: Transport> Connector<Plain> for TlsConnector {
    type Out = Either<Plain, TlsTransport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        plain: Option<Plain>,
    ) -> Result<Option<Self::Out>, Error> {
        let Some(plain) = plain else { return Ok(None) };
        if !details.needs_tls() {
            return Ok(Some(Either::A(plain)));
        }
        let encrypted = self.handshake(details, plain)?;
        Ok(Some(Either::B(encrypted)))
    }
}

impl Transport for TlsTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    /// Encrypts and sends the first `amount` bytes of the output buffer.
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.stream.sock.set_timeout(timeout);
        self.stream.write_all(&self.buffers.output()[..amount])?;
        self.stream.flush()?;
        Ok(())
    }

    /// Decrypts more bytes into the input buffer, and returns whether there were any.
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.stream.sock.set_timeout(timeout);
        let count = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(count);
        Ok(count > 0)
    }

    /// ureq asks this only to decide whether to reuse the connection, and we never reuse one.
    fn is_open(&mut self) -> bool {
        false
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl fmt::Debug for TlsTransport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("TlsTransport")
    }
}
