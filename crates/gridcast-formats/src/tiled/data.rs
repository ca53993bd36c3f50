//! Decodes a layer's cells a row at a time, so that data which lies about its size costs nothing.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use gridcast_core::support::invalid;
use gridcast_core::{Error, Result};
use ruzstd::decoding::StreamingDecoder;

use super::model::{Data, Layer};
use crate::files::excerpt;

/// The decoder holds a window of output before it gives any. This is the largest that zstd's
/// ordinary levels use.
const SMALL_WINDOW: u64 = 8 << 20;

enum Source<'a> {
    List(std::slice::Iter<'a, u32>),
    Csv(std::str::Split<'a, [char; 4]>),
    Bytes(Box<dyn Read + 'a>),
}

pub struct Rows<'a> {
    source: Source<'a>,
    size: [u32; 2],
    bytes: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(layer: &Layer, data: &'a Data, size: [u32; 2]) -> Result<Self> {
        let source = match (data, layer.encoding.to_lowercase().as_str()) {
            (Data::Long(gids), _) => Source::List(gids.iter()),
            (Data::Text(text), "csv") => Source::Csv(text.split([',', '\n', ' ', '\t'])),
            (Data::Text(text), "base64") => Source::Bytes(unpack(text, &layer.compression, size)?),
            (Data::Text(_), other) => return Err(invalid!("the encoding is {}, not csv or base64", excerpt(other))),
        };
        Ok(Self { source, size, bytes: Vec::new() })
    }

    /// Fills `row`, or returns false if the data ends first.
    fn try_read(&mut self, row: &mut [u32]) -> Result<bool> {
        match &mut self.source {
            Source::List(gids) => Ok(row.iter_mut().all(|cell| gids.next().map(|&gid| *cell = gid).is_some())),
            Source::Csv(fields) => {
                for cell in row {
                    let Some(field) = fields.find(|field| !field.is_empty()) else { return Ok(false) };
                    *cell = field.parse().map_err(|_| invalid!("{} is not a tile id", excerpt(field)))?;
                }
                Ok(true)
            }
            Source::Bytes(stream) => {
                self.bytes.resize(row.len() * 4, 0);
                match stream.read_exact(&mut self.bytes) {
                    Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok(false),
                    result => result.map_err(damaged)?,
                }
                row.iter_mut()
                    .zip(self.bytes.as_chunks().0)
                    .for_each(|(cell, &bytes)| *cell = u32::from_le_bytes(bytes));
                Ok(true)
            }
        }
    }

    pub fn read(&mut self, row: &mut [u32]) -> Result<()> {
        let [width, height] = self.size;
        if self.try_read(row)? { Ok(()) } else { Err(invalid!("the data ends short of {width}x{height} cells")) }
    }

    pub fn finish(mut self) -> Result<()> {
        let [width, height] = self.size;
        if self.try_read(&mut [0])? { Err(invalid!("the data goes on past {width}x{height} cells")) } else { Ok(()) }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    invalid!("the compressed data is damaged: {cause}")
}

fn unpack(text: &str, compression: &str, [width, height]: [u32; 2]) -> Result<Box<dyn Read>> {
    let digits: String = text.split_ascii_whitespace().collect();
    let bytes = STANDARD_PAD_INDIFFERENT
        .decode(digits)
        .map_err(|cause| invalid!("the data is not base64: {cause}").caused_by(cause))?;
    let bytes = io::Cursor::new(bytes);
    Ok(match compression.to_lowercase().as_str() {
        "" => Box::new(bytes),
        "zlib" => Box::new(ZlibDecoder::new(bytes)),
        "gzip" => Box::new(GzDecoder::new(bytes)),
        "zstd" => {
            let window = (4 * u64::from(width) * u64::from(height)).next_power_of_two().max(SMALL_WINDOW);
            Box::new(StreamingDecoder::new_with_max_window_size(bytes, window).map_err(damaged)?)
        }
        other => return Err(invalid!("the compression is {}, not zlib, gzip or zstd", excerpt(other))),
    })
}
