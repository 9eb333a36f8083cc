//! Lets `hyper` use a blocking socket, so that no async runtime is needed.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use hyper::rt::ReadBufCursor;

/// How long a client may take to send its whole request, or to take a piece of the reply.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// A socket with one deadline for all its reads. Each call blocks, and so is always ready.
pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(TIME_LIMIT))?;
        Ok(Self { stream, deadline: Instant::now() + TIME_LIMIT })
    }

    /// Ends the connection. Errors are ignored, as the client may have left.
    pub fn close(mut self) {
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

impl hyper::rt::Read for Connection {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context,
        mut buffer: ReadBufCursor,
    ) -> Poll<io::Result<()>> {
        let mut chunk = [0; 8192];
        let wanted = chunk.len().min(buffer.remaining());
        let length = self.get_mut().read(&mut chunk[..wanted])?;
        buffer.put_slice(&chunk[..length]);
        Poll::Ready(Ok(()))
    }
}

impl hyper::rt::Write for Connection {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(self.get_mut().stream.write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
