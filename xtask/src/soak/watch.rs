use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result};

/// Reads a server's metrics, and its memory from Linux.
pub(super) struct Watch {
    pub(super) status: String,
    pub(super) process: u32,
}

pub(super) struct Sample {
    pub(super) seconds: f64,
    pub(super) ticks: f64,
    pub(super) late_ticks: f64,
    pub(super) work_seconds: f64,
    pub(super) clients: f64,
    pub(super) rejected: f64,
    pub(super) unexplained: f64,
    pub(super) megabytes: f64,
}

impl Watch {
    pub(super) fn sample(&self) -> Result<Sample> {
        let (mut stream, mut text) = (TcpStream::connect(&self.status)?, String::new());
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
        stream.read_to_string(&mut text)?;
        text += &fs::read_to_string(format!("/proc/{}/status", self.process))?;
        let read = |name: &str| {
            let value = text
                .lines()
                .map(str::split_whitespace)
                .find_map(|mut words| words.next().filter(|word| *word == name).and(words.next()));
            value.and_then(|value| value.parse::<f64>().ok()).with_context(|| format!("there is no {name}"))
        };
        Ok(Sample {
            seconds: read("surefoot_uptime_seconds_total")?,
            ticks: read("surefoot_ticks_total")?,
            late_ticks: read("surefoot_late_ticks_total")?,
            work_seconds: read("surefoot_tick_seconds_sum")?,
            clients: read("surefoot_clients")?,
            rejected: read(r#"surefoot_dropped_packets_total{cause="rejected"}"#)?,
            unexplained: read(r#"surefoot_corrections_total{cause="unexplained"}"#)?,
            megabytes: read("VmRSS:")? * 1.024e-3,
        })
    }
}
