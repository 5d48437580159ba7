//! Goes through an OpenStreetMap file once, keeping nothing.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use ensen_files::{FileError, disk, has_extension};
use flate2::read::MultiGzDecoder;
use glam::DVec2;
use osmpbf::{BlobDecode, BlobReader, RelMemberType};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::earth::Bounds;

/// For one tag of XML, and for the tags and members of one element.
const MAX_TAG_BYTES: u64 = 1 << 16;
const MAX_PARTS: usize = 40_000;
/// Real files unpack to about 12 times their size.
const MAX_UNPACKING: u64 = 100;

pub type Tags<'a> = &'a [(&'a str, &'a str)];

pub enum Element<'a> {
    Bounds(Bounds),
    Node(i64, DVec2, Tags<'a>),
    /// With its nodes.
    Way(i64, &'a [i64], Tags<'a>),
    /// With its ways.
    Relation(&'a [i64], Tags<'a>),
}

type Visit<'a> = &'a mut dyn FnMut(Element) -> Result<(), String>;
type Outcome = Result<(), Box<dyn std::error::Error>>;

pub fn for_each(path: &Path, visit: Visit) -> Result<(), FileError> {
    let file = disk::open(path)?;
    let outcome = if has_extension(path, "pbf") {
        read_pbf(BufReader::new(file), visit)
    } else if has_extension(path, "gz") {
        let most = file.metadata().map_or(0, |it| it.len()) * MAX_UNPACKING;
        read_xml(BufReader::new(MultiGzDecoder::new(file).take(most)), visit)
    } else if has_extension(path, "osm") || has_extension(path, "xml") {
        read_xml(BufReader::new(file), visit)
    } else {
        Err("its name must end in .osm.pbf, .osm or .osm.gz".into())
    };
    outcome.map_err(|why| {
        FileError::new(path.display(), format!("cannot read it as OpenStreetMap data: {why}"))
    })
}

/// To the last bit what the same place gives in XML, which multiplying by 1e-9 does not.
fn degrees(billionths: [i64; 2]) -> DVec2 {
    billionths.map(|it| it as f64 / 1e9).into()
}

fn read_pbf(file: impl Read + Send, visit: Visit) -> Outcome {
    for blob in BlobReader::new(file) {
        let block = match blob?.decode()? {
            BlobDecode::OsmData(block) => block,
            BlobDecode::OsmHeader(header) => {
                let corners = header
                    .bbox()
                    .map(|it| [DVec2::new(it.left, it.bottom), DVec2::new(it.right, it.top)]);
                if let Some(bounds) = corners.and_then(Bounds::around) {
                    visit(Element::Bounds(bounds))?;
                }
                continue;
            }
            BlobDecode::Unknown(_) => continue,
        };
        let (mut tags, mut members) = (Vec::new(), Vec::new());
        for element in block.elements() {
            tags.clear();
            members.clear();
            visit(match element {
                osmpbf::Element::DenseNode(node) => {
                    tags.extend(node.tags());
                    Element::Node(node.id(), degrees([node.nano_lon(), node.nano_lat()]), &tags)
                }
                osmpbf::Element::Node(node) => {
                    tags.extend(node.tags());
                    Element::Node(node.id(), degrees([node.nano_lon(), node.nano_lat()]), &tags)
                }
                osmpbf::Element::Way(way) => {
                    tags.extend(way.tags());
                    members.extend(way.refs());
                    Element::Way(way.id(), &members, &tags)
                }
                osmpbf::Element::Relation(relation) => {
                    tags.extend(relation.tags());
                    let ways = relation.members().filter(|it| it.member_type == RelMemberType::Way);
                    members.extend(ways.map(|it| it.member_id));
                    Element::Relation(&members, &tags)
                }
            })?;
        }
    }
    Ok(())
}

/// The element of an XML file that is being read.
#[derive(Default)]
struct Open {
    id: i64,
    at: DVec2,
    is_deleted: bool,
    tags: Vec<(String, String)>,
    members: Vec<i64>,
}

fn text(tag: &BytesStart, key: &str) -> Result<String, Box<dyn std::error::Error>> {
    let found = tag.try_get_attribute(key)?;
    let value = found.map(|it| it.normalized_value(XmlVersion::Implicit1_0)).transpose()?;
    Ok(value.unwrap_or_default().into_owned())
}

fn number<T: std::str::FromStr>(
    tag: &BytesStart,
    key: &str,
) -> Result<T, Box<dyn std::error::Error>> {
    Ok(text(tag, key)?
        .trim()
        .parse()
        .map_err(|_| format!("a <{}> has no number for `{key}`", tag.name().0))?)
}

impl Open {
    fn begin(&mut self, tag: &BytesStart, visit: Visit) -> Outcome {
        let place = |x, y| {
            Ok::<_, Box<dyn std::error::Error>>(DVec2::new(number(tag, x)?, number(tag, y)?))
        };
        match tag.name().0 {
            name @ ("node" | "way" | "relation") => {
                // An editor's file keeps what was deleted in it.
                let is_deleted =
                    text(tag, "action")? == "delete" || text(tag, "visible")? == "false";
                let at =
                    if name == "node" && !is_deleted { place("lon", "lat")? } else { DVec2::ZERO };
                *self = Self { id: number(tag, "id")?, at, is_deleted, ..Self::default() };
            }
            "tag" => self.tags.push((text(tag, "k")?, text(tag, "v")?)),
            "nd" if tag.try_get_attribute("ref")?.is_some() => {
                self.members.push(number(tag, "ref")?)
            }
            "member" if text(tag, "type")? == "way" => self.members.push(number(tag, "ref")?),
            "bounds" if self.id == 0 => {
                let (south_west, north_east) =
                    (place("minlon", "minlat")?, place("maxlon", "maxlat")?);
                visit(Element::Bounds(Bounds { south_west, north_east }))?;
            }
            _ => {}
        }
        let is_small = self.tags.len() + self.members.len() <= MAX_PARTS;
        Ok(is_small.ok_or_else(|| format!("an element has over {MAX_PARTS} parts"))?)
    }

    fn end(&self, name: &str, visit: Visit) -> Outcome {
        if self.is_deleted || !matches!(name, "node" | "way" | "relation") {
            return Ok(());
        }
        let tags: Vec<_> =
            self.tags.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        Ok(visit(match name {
            "node" => Element::Node(self.id, self.at, &tags),
            "way" => Element::Way(self.id, &self.members, &tags),
            _ => Element::Relation(&self.members, &tags),
        })?)
    }
}

fn read_xml(file: impl BufRead, visit: Visit) -> Outcome {
    let mut reader = quick_xml::Reader::from_reader(file.take(0));
    let (mut open, mut buffer) = (Open::default(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_TAG_BYTES);
        let outcome = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => open.begin(&tag, visit),
            Ok(Event::Empty(tag)) => {
                open.begin(&tag, visit).and_then(|()| open.end(tag.name().0, visit))
            }
            Ok(Event::End(tag)) if tag.name().0 == "osm" => return Ok(()),
            Ok(Event::End(tag)) => open.end(tag.name().0, visit),
            Ok(Event::Eof) => Err("it ends before </osm>".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.into()),
        };
        outcome.map_err(|why| format!("{why}, at byte {}", reader.buffer_position()))?;
    }
}
