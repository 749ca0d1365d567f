//! Runs the real program on QEMU's Pi 3, and judges it from outside by the edges on its pins. `.ci/pi` starts it.
//!
//! Two model rails follow the coils and press the limit switches, through QEMU's qtest socket.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use rig::lock;

const COILS: [[usize; 4]; 2] = [[17, 27, 22, 23], [24, 25, 16, 26]];
const STEP_AND_DIR: [[usize; 2]; 2] = [[9, 10], [11, 12]];
const SWITCHES: [usize; 2] = [5, 6];
const SOLENOID: usize = 18;
const STOP_BUTTON: usize = 20;
const HALF_STEPS_PER_MM: f64 = 102.4;
/// The BCM2837's GPSET0 and GPCLR0, through which QEMU lets an input's level be set.
const RAISE_AND_LOWER: [u32; 2] = [0x3f20_001c, 0x3f20_0028];
const PATIENCE: Duration = Duration::from_secs(120);

struct Header {
    qtest: UnixStream,
    levels: [bool; 54],
    rises: [u32; 54],
    /// From each switch.
    half_steps: [i32; 2],
    phases: [Option<usize>; 2],
    out_of_order: u32,
    /// Counted up while DIR is high, and down while it is low.
    pulses: [i32; 2],
    answers_owed: u32,
}

impl Header {
    fn tell(&mut self, line: &str) {
        self.answers_owed += 1;
        self.qtest.write_all(format!("{line}\n").as_bytes()).expect("QEMU is listening");
    }

    /// QEMU has no pull-ups, so an open contact must be driven high.
    fn set_contact(&mut self, pin: usize, closed: bool) {
        self.tell(&format!("writel {:#x} {:#x}", RAISE_AND_LOWER[usize::from(closed)], 1 << pin));
    }

    fn hear(&mut self, line: &str) {
        let ["IRQ", edge, pin] = line.split(' ').collect::<Vec<_>>()[..] else { return self.answers_owed -= 1 };
        let (pin, high) = (pin.parse::<usize>().expect("a pin number"), edge == "raise");
        self.levels[pin] = high;
        self.rises[pin] += u32::from(high);
        for (axis, [step, dir]) in STEP_AND_DIR.into_iter().enumerate() {
            if pin == step && high {
                self.pulses[axis] += if self.levels[dir] { 1 } else { -1 };
            } else if COILS[axis].contains(&pin) {
                self.turn_rotor(axis);
            }
        }
    }

    fn turn_rotor(&mut self, axis: usize) {
        let on = COILS[axis].map(|pin| self.levels[pin]);
        // Coil c is on in half-steps 2c - 1, 2c and 2c + 1.
        let phase = (0..8).find(|phase| (0..4).all(|coil| on[coil] == ((2 * coil + 9 - phase) % 8 < 3)));
        let was_pressed = self.half_steps[axis] <= 0;
        match phase.zip(self.phases[axis]).map(|(now, last)| (now + 8 - last) % 8) {
            Some(1) => self.half_steps[axis] += 1,
            Some(7) => self.half_steps[axis] -= 1,
            None if phase.is_some() || !on.contains(&true) => {}
            _ => self.out_of_order += 1,
        }
        self.phases[axis] = phase;
        if was_pressed != (self.half_steps[axis] <= 0) {
            self.set_contact(SWITCHES[axis], !was_pressed);
        }
    }

    fn anything_on(&self) -> bool {
        COILS.as_flattened().iter().chain(&[SOLENOID]).any(|&pin| self.levels[pin])
    }
}

struct Pi {
    qemu: Child,
    console: mpsc::Receiver<String>,
    header: Arc<Mutex<Header>>,
}

impl Pi {
    fn boot(board: &Path) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let socket = folder.path().join("qtest");
        let listener = UnixListener::bind(&socket).expect("a socket");
        let options = "-M raspi3b -kernel kernel -dtb board.dtb -initrd initrd -display none -monitor none \
                       -serial stdio -nic none -accel tcg -qtest-log /dev/null";
        let mut qemu = Command::new("qemu-system-aarch64")
            .current_dir(board)
            .args(options.split_whitespace())
            // Debian's kernel has no /dev/gpiomem, so rppal needs /dev/mem. Serdev would keep what is typed on the
            // console for the Bluetooth chip, which shares its UART.
            .args(["-append", "console=ttyAMA0 quiet loglevel=2 iomem=relaxed initcall_blacklist=serdev_init"])
            .args(["-qtest", &format!("unix:{}", socket.display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("QEMU is installed");
        let (lines, console) = mpsc::channel();
        let screen = BufReader::new(qemu.stdout.take().expect("a console"));
        std::thread::spawn(move || screen.lines().map_while(Result::ok).try_for_each(|line| lines.send(line)));

        let qtest = listener.accept().expect("QEMU connects").0;
        let edges = BufReader::new(qtest.try_clone().expect("a second handle"));
        let (levels, rises, half_steps, phases) = ([false; 54], [0; 54], [700, 400], [None; 2]);
        let header =
            Header { qtest, levels, rises, half_steps, phases, out_of_order: 0, pulses: [0; 2], answers_owed: 0 };
        let pi = Self { qemu, console, header: Arc::new(Mutex::new(header)) };
        let header = pi.header.clone();
        std::thread::spawn(move || edges.lines().map_while(Result::ok).for_each(|line| lock(&header).hear(&line)));
        pi.outcome();
        lock(&pi.header).tell("irq_intercept_out /machine/soc/peripherals/gpio");
        SWITCHES.into_iter().chain([STOP_BUTTON]).for_each(|pin| pi.header().set_contact(pin, false));
        drop(pi.header());
        pi
    }

    /// The header, once every edge so far has been heard.
    fn header(&self) -> MutexGuard<'_, Header> {
        lock(&self.header).tell("endianness");
        self.wait_until(|header| header.answers_owed == 0);
        lock(&self.header)
    }

    fn wait_until(&self, holds: impl Fn(&Header) -> bool) {
        let began = Instant::now();
        while !holds(&lock(&self.header)) {
            assert!(began.elapsed() < PATIENCE, "the pins never did as expected");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Runs a line of shell, and gives its exit status and what it printed.
    fn run(&mut self, line: &str) -> (i32, String) {
        println!("pi$ {line}");
        writeln!(self.qemu.stdin.as_mut().expect("a console"), "{line}").expect("QEMU is running");
        self.outcome()
    }

    fn outcome(&self) -> (i32, String) {
        let mut printed = String::new();
        loop {
            let line = self.console.recv_timeout(PATIENCE).expect("the Pi answers");
            match line.trim().strip_prefix("ended ").and_then(|status| status.parse().ok()) {
                Some(status) => return (status, printed),
                None => println!("    {}", line.trim()),
            }
            printed += &line;
        }
    }

    /// Starts a jog of nearly a minute in the background, and returns once it is under way.
    fn start_slow_jog(&mut self) {
        let start = self.header().half_steps[0];
        self.run("sed 's/_rate = [0-9]*/_rate = 20/g' coils.toml >slow.toml; tubebot jog 10 10 --rig slow.toml &");
        self.wait_until(|header| header.half_steps[0] > start + 4);
    }
}

impl Drop for Pi {
    /// QEMU does not exit when its guest powers off.
    fn drop(&mut self) {
        let _ = self.qemu.kill().and_then(|()| self.qemu.wait());
    }
}

fn homes_jogs_and_taps(pi: &mut Pi) {
    assert_eq!(pi.run("tubebot home --rig coils.toml").0, 0);
    let home = pi.header().half_steps;
    println!("    home is {home:?} half-steps from the switches");
    // The model hears of each step a little late, and so presses the switch a little late.
    assert!(home.iter().all(|&half_steps| (f64::from(half_steps) / HALF_STEPS_PER_MM - 2.0).abs() < 1.0));

    assert_eq!(pi.run("tubebot jog 5 -0.625 --rig coils.toml").0, 0);
    assert_eq!(pi.header().half_steps, [home[0] + 512, home[1] - 64]);

    assert_eq!(pi.run("tubebot jog -3 7 --rig step-dir.toml").0, 0);
    assert_eq!(pi.header().pulses, [-120, 280]);

    assert_eq!(pi.run("tubebot tap 1 1 --rig coils.toml").0, 0);
    let header = pi.header();
    assert_eq!((header.rises[SOLENOID], header.out_of_order, header.anything_on()), (1, 0, false));
}

fn is_left_safe(pi: &mut Pi) {
    pi.start_slow_jog();
    let (status, printed) = pi.run("tubebot home --rig coils.toml");
    assert!(status == 3 && printed.contains("in use by another Tubebot"));
    assert!(pi.run("kill $!; wait $!").0 != 0 && !pi.header().anything_on());

    pi.start_slow_jog();
    pi.header().set_contact(STOP_BUTTON, true);
    assert!(pi.run("wait $!").0 == 1 && !pi.header().anything_on());
    pi.header().set_contact(STOP_BUTTON, false);

    pi.start_slow_jog();
    pi.run("kill -KILL $!; wait $!");
    assert!(pi.header().anything_on(), "a killed program leaves its pins driven");
    assert!(pi.run("tubebot safe --rig coils.toml").0 == 0 && !pi.header().anything_on());

    let (status, printed) = pi.run("tubebot home --rig 28byj48.toml");
    assert!(status == 3 && printed.contains("dtoverlay=pwm"));
}

fn main() {
    let board = std::env::args().nth(1).expect("the folder that holds kernel, board.dtb and initrd");
    let mut pi = Pi::boot(Path::new(&board));
    homes_jogs_and_taps(&mut pi);
    is_left_safe(&mut pi);
    println!("The emulated Pi did all that was asked.");
}
