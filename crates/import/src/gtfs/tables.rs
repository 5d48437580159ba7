//! The tables of a feed, in a zip or a folder, row by row.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use ensen_files::{FileError, Problem, disk};
use zip::ZipArchive;

const MAX_TABLE_MIB: u64 = 8192;
const MAX_ROW_BYTES: u64 = 1 << 20;
/// Real tables unpack to under 40 times their size.
const MAX_UNPACKING: u64 = 300;

pub struct Tables {
    path: PathBuf,
    zip: Option<ZipArchive<BufReader<File>>>,
    /// The folder within it that has the tables.
    folder: String,
    /// Rows whose text is not UTF-8.
    pub garbled: usize,
}

pub type Row<'a, const N: usize> = [Cow<'a, str>; N];

impl Tables {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let fault = |why: &dyn std::fmt::Display| {
            FileError::new(path.display(), format!("cannot read it as a GTFS feed: {why}"))
        };
        let (zip, names): (_, Vec<String>) = if path.is_dir() {
            let files = walkdir::WalkDir::new(path).max_depth(2).into_iter().flatten();
            (
                None,
                files
                    .filter_map(|it| Some(it.path().strip_prefix(path).ok()?.to_str()?.to_owned()))
                    .collect(),
            )
        } else {
            let zip =
                ZipArchive::new(BufReader::new(disk::open(path)?)).map_err(|why| fault(&why))?;
            let names = zip.file_names().flatten().map(Cow::into_owned).collect();
            (Some(zip), names)
        };
        let folders = names.iter().filter_map(|name| name.strip_suffix("stop_times.txt"));
        let folders = folders.filter(|it| it.is_empty() || it.ends_with(['/', '\\']));
        let folder = folders
            .min_by_key(|it| (it.len(), *it))
            .ok_or_else(|| fault(&"it has no stop_times.txt"))?;
        Ok(Self { path: path.to_owned(), zip, folder: folder.to_owned(), garbled: 0 })
    }

    pub fn has(&self, table: &str) -> bool {
        let name = format!("{}{table}", self.folder);
        self.zip.as_ref().map_or_else(
            || self.path.join(&name).is_file(),
            |zip| zip.index_for_name(&name).is_some(),
        )
    }

    /// Gives some columns of each row. The first few are `needed`, and the rest are blank if the table lacks them.
    pub fn each_row<const N: usize>(
        &mut self,
        table: &str,
        (columns, needed): ([&str; N], usize),
        mut visit: impl FnMut(Row<N>) -> Result<(), String>,
    ) -> Result<(), FileError> {
        let name = format!("{}{table}", self.folder);
        let whole = self.path.join(&name);
        let fault = |why: &dyn std::fmt::Display| FileError::new(whole.display(), why);
        let source: Box<dyn Read> = match &mut self.zip {
            Some(zip) => {
                let entry = zip.by_name(&name).map_err(|why| fault(&why))?;
                let (size, most) =
                    (entry.size(), entry.compressed_size().saturating_mul(MAX_UNPACKING));
                (size <= most.clamp(1 << 20, MAX_TABLE_MIB << 20)).ok_or_else(|| fault(&format_args!(
                    "it unpacks to over {MAX_TABLE_MIB} MiB, or over {MAX_UNPACKING} times its size"
                )))?;
                Box::new(entry.take(size))
            }
            None => Box::new(disk::open(&whole)?),
        };
        let mut reader =
            csv::ReaderBuilder::new().flexible(true).from_reader(source.take(MAX_ROW_BYTES));
        let header = reader.byte_headers().map_err(|why| fault(&why))?;
        let places =
            columns.map(|column| header.iter().position(|it| it.trim_ascii() == column.as_bytes()));
        if let Some(lacking) =
            places[..needed].iter().position(Option::is_none).filter(|_| !header.is_empty())
        {
            return Err(fault(&format_args!("it has no column `{}`", columns[lacking])));
        }
        let mut record = csv::ByteRecord::new();
        while reader.read_byte_record(&mut record).map_err(|why| fault(&why))? {
            let is_whole = reader.get_ref().limit() > 0;
            reader.get_mut().set_limit(MAX_ROW_BYTES);
            if record.as_slice().trim_ascii().is_empty() {
                continue;
            }
            let row = places.map(|place| {
                String::from_utf8_lossy(
                    place.and_then(|it| record.get(it)).unwrap_or_default().trim_ascii(),
                )
            });
            self.garbled += usize::from(row.iter().any(|it| matches!(it, Cow::Owned(_))));
            is_whole
                .ok_or_else(|| "this row is over 1 MiB long".to_owned())
                .and_then(|()| visit(row))
                .map_err(|cause| {
                    let place = record.position().map(|it| (it.line() as usize, 1));
                    FileError { problems: vec![Problem { place, cause }], ..fault(&"") }
                })?;
        }
        Ok(())
    }
}
