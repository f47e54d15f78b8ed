//! Tells browsers where the program is, and which extension may start it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use retrace_protocol::program::PROGRAM_HOST;
use serde_json::{Value, json};

use super::assistants::quoted;
use crate::data_folder::{DataFolder, create_folder, remove_file, replace_file};

/// What the `key` in manifest.json makes of an unpacked build.
const CHROME_ID: &str = "foghpnhohikgeojhdmkdoacdnlnkdlhp";
const FIREFOX_ID: &str = "{6f0c1f0e-8a3b-4d57-9b1e-52c7a4e9d3b8}";
const HOSTS: &str = "NativeMessagingHosts";
const LAUNCHER: &str = if cfg!(windows) { "browser-host.bat" } else { "browser-host" };

/// Each one's folder on Linux and on macOS.
const CHROMIUMS: [[&str; 2]; 5] = [
    ["google-chrome", "Google/Chrome"],
    ["chromium", "Chromium"],
    ["microsoft-edge", "Microsoft Edge"],
    ["BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser"],
    ["vivaldi", "Vivaldi"],
];
/// On Windows a key under these points to the manifest. The last is Firefox's.
const REGISTRY: [&str; 4] = [r"Google\Chrome", "Chromium", r"Microsoft\Edge", "Mozilla"];

struct Target {
    hosts: PathBuf,
    is_firefox: bool,
    is_installed: bool,
}

fn usual_targets(data: &DataFolder) -> Result<Vec<Target>> {
    let target = |hosts, is_firefox, is_installed| Target { hosts, is_firefox, is_installed };
    if cfg!(windows) {
        return Ok(vec![
            target(data.join("chromium"), false, true),
            target(data.join("firefox"), true, true),
        ]);
    }
    let (home, config) =
        dirs::home_dir().zip(dirs::config_dir()).context("There is no home folder.")?;
    let is_mac = cfg!(target_os = "macos");
    let folders = CHROMIUMS.map(|names| config.join(names[usize::from(is_mac)]));
    let mut targets = Vec::from(folders.map(|it| target(it.join(HOSTS), false, it.is_dir())));
    // Brave on a Mac may look in Chrome's.
    targets[0].is_installed |= is_mac && targets[3].is_installed;
    targets.push(if is_mac {
        target(config.join("Mozilla").join(HOSTS), true, config.join("Firefox").is_dir())
    } else {
        let is_installed = home.join(".mozilla").is_dir() || config.join("mozilla").is_dir();
        target(home.join(".mozilla/native-messaging-hosts"), true, is_installed)
    });
    // The profile that `npm start` opens.
    let started = dirs::data_local_dir().filter(|_| !is_mac).unwrap_or(home.join(".local/share"));
    let started = Some(started.join("retrace/profile")).filter(|it| it.is_dir());
    targets.extend(started.map(|it| target(it.join(HOSTS), false, true)));
    // With no browser yet, whichever comes first will find it.
    if targets.iter().any(|it| it.is_installed) {
        targets.retain(|it| it.is_installed);
    }
    Ok(targets)
}

/// A manifest can pass no arguments, so a script does.
fn write_launcher(data: &DataFolder) -> Result<PathBuf> {
    let (program, path) = (std::env::current_exe()?, data.join(LAUNCHER));
    let [program, folder] = [&program, data.path()].map(Path::to_string_lossy);
    let script = if cfg!(windows) {
        format!("@chcp 65001 >nul\r\n@\"{program}\" --data \"{folder}\" host\r\n")
            .replace('%', "%%")
    } else {
        format!("#!/bin/sh\nexec {} --data {} host\n", quoted(&program), quoted(&folder))
    };
    replace_file(&path, script.as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(path)
}

fn in_registry(action: &str, browser: &str, rest: &[&str]) -> Result<bool> {
    let key = format!(r"HKCU\Software\{browser}\{HOSTS}\{PROGRAM_HOST}");
    let mut reg = Command::new("reg");
    reg.args([action, &key, "/f"]).args(rest).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(reg.status()?.success())
}

/// Gives the manifests that it wrote.
pub fn register(data: &DataFolder, profiles: &[PathBuf], ids: &[String]) -> Result<Vec<PathBuf>> {
    let mut targets =
        if profiles.is_empty() || cfg!(windows) { usual_targets(data)? } else { Vec::new() };
    for profile in profiles {
        ensure!(profile.is_dir(), "There is no folder {}", profile.display());
        let hosts = std::path::absolute(profile)?.join(HOSTS);
        targets.push(Target { hosts, is_firefox: false, is_installed: true });
    }
    let ids = [CHROME_ID].into_iter().chain(ids.iter().map(String::as_str));
    let origins = Vec::from_iter(ids.map(|id| format!("chrome-extension://{id}/")));
    let launcher = write_launcher(data)?;
    let mut written = Vec::new();
    for Target { hosts, is_firefox, .. } in targets {
        let mut manifest = json!({
            "name": PROGRAM_HOST, "description": "Retrace", "path": launcher, "type": "stdio",
        });
        match is_firefox {
            true => manifest["allowed_extensions"] = json!([FIREFOX_ID]),
            false => manifest["allowed_origins"] = json!(origins),
        }
        let path = hosts.join(format!("{PROGRAM_HOST}.json"));
        create_folder(&hosts)
            .and_then(|()| replace_file(&path, format!("{manifest:#}\n").as_bytes()))
            .with_context(|| format!("{} could not be written", path.display()))?;
        written.push(path);
    }
    for browser in REGISTRY.into_iter().filter(|_| cfg!(windows)) {
        let manifest = written[usize::from(browser == "Mozilla")].to_string_lossy();
        ensure!(in_registry("add", browser, &["/ve", "/d", &manifest])?, "The registry refused.");
    }
    Ok(written)
}

/// Leaves a manifest that has since been pointed at another copy.
pub fn unregister(data: &DataFolder, manifests: &[PathBuf]) -> Result<()> {
    let launcher = data.join(LAUNCHER);
    for path in manifests {
        let manifest = serde_json::from_slice::<Value>(&fs::read(path).unwrap_or_default());
        if manifest.is_ok_and(|it| it["path"].as_str() == launcher.to_str()) {
            remove_file(path)?;
        }
    }
    for browser in REGISTRY.into_iter().filter(|_| cfg!(windows) && !manifests.is_empty()) {
        in_registry("delete", browser, &[])?;
    }
    Ok(remove_file(&launcher)?)
}
