//! The cameras, serial ports and phones that are plugged in, found by their names alone: opening a port may reset its board.

use std::path::{Path, PathBuf};

use crate::printable;

/// A camera or a serial port.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attached {
    /// What it calls itself.
    pub name: String,
    /// What to put in the rig file.
    pub path: PathBuf,
}

/// The webcams under `dev`, which is `/dev`.
pub fn webcams(dev: &Path) -> Vec<Attached> {
    // Each has a second file, for metadata.
    entries(&dev.join("v4l/by-id"), |name| name.strip_suffix("-video-index0"))
}

/// The USB serial ports under `dev`, by the names that survive replugging where they have them.
pub fn serial_ports(dev: &Path) -> Vec<Attached> {
    let mut ports = entries(&dev.join("serial/by-id"), |name| name.split("-if").next());
    let named: Vec<_> = ports.iter().filter_map(|port| port.path.canonicalize().ok()).collect();
    let plain = entries(dev, |name| Some(name).filter(|name| name.starts_with("ttyUSB") || name.starts_with("ttyACM")));
    ports.extend(plain.into_iter().filter(|port| port.path.canonicalize().is_ok_and(|path| !named.contains(&path))));
    ports
}

/// The sensors on a Pi's camera connectors, as `imx708`. `sys` is `/sys`.
pub fn pi_cameras(sys: &Path) -> Vec<String> {
    let parts = entries(&sys.join("class/video4linux"), |name| name.strip_prefix("v4l-subdev"));
    let names = parts.iter().filter_map(|part| std::fs::read(part.path.join("name")).ok()).map(|name| printable(&name));
    let sensors = names.filter(|name| name.starts_with("imx") || name.starts_with("ov"));
    sensors.filter_map(|name| name.split(' ').next().map(String::from)).collect()
}

/// The Android devices that offer USB debugging, each as its name and its serial number. adb is not asked, since that
/// would start its server.
pub fn android_devices(sys: &Path) -> Vec<[String; 2]> {
    /// The class, subclass and protocol of adb's USB interface.
    const ADB: [&str; 3] = ["ff", "42", "01"];
    let read = |path: PathBuf| std::fs::read(path).ok().map(|text| printable(text.trim_ascii()));
    let describe = |interface: Attached| {
        let kind = ["Class", "SubClass", "Protocol"].map(|part| read(interface.path.join(format!("bInterface{part}"))));
        let device = interface.path.with_file_name(&interface.name);
        (kind == ADB.map(|code| Some(code.into())))
            .then_some([read(device.join("product"))?, read(device.join("serial"))?])
    };
    let interfaces = entries(&sys.join("bus/usb/devices"), |name| Some(name.split_once(':')?.0));
    interfaces.into_iter().filter_map(describe).collect()
}

fn entries(folder: &Path, name_of: fn(&str) -> Option<&str>) -> Vec<Attached> {
    let describe = |entry: std::fs::DirEntry| {
        let file_name = printable(entry.file_name().as_encoded_bytes());
        Some(Attached { name: name_of(&file_name)?.trim_start_matches("usb-").replace('_', " "), path: entry.path() })
    };
    let mut found: Vec<_> = folder.read_dir().into_iter().flatten().flatten().filter_map(describe).collect();
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_device_is_listed_once_by_its_lasting_name() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in [
            "ttyUSB0",
            "ttyACM0",
            "ttyS0",
            "v4l/by-id/usb-046d_C270-video-index0",
            "v4l/by-id/usb-046d_C270-video-index1",
            "class/video4linux/v4l-subdev0/name",
            "serial/by-id/.keep",
        ] {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), "imx708 10-001a\n").unwrap();
        }
        std::fs::remove_file(root.join("serial/by-id/.keep")).unwrap();
        std::os::unix::fs::symlink("../../ttyUSB0", root.join("serial/by-id/usb-1a86_USB_Serial-if00-port0")).unwrap();
        let names = |found: Vec<Attached>| found.into_iter().map(|device| device.name).collect::<Vec<_>>();
        assert_eq!(names(serial_ports(root)), ["1a86 USB Serial", "ttyACM0"]);
        assert_eq!(names(webcams(root)), ["046d C270"]);
        assert_eq!(pi_cameras(root), ["imx708"]);
    }

    #[test]
    fn a_phone_is_listed_only_while_it_offers_debugging() {
        let folder = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = folder.path().join("bus/usb/devices").join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        };
        write("1-2/product", "Pixel 7");
        write("1-2/serial", "2A191FDH");
        write("1-2:1.1/bInterfaceClass", "ff");
        write("1-2:1.1/bInterfaceSubClass", "42");
        write("1-2:1.1/bInterfaceProtocol", "03");
        assert!(android_devices(folder.path()).is_empty());
        write("1-2:1.1/bInterfaceProtocol", "01");
        assert_eq!(android_devices(folder.path()), [["Pixel 7", "2A191FDH"]]);
    }
}
