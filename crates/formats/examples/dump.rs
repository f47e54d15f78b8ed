fn main() {
    let path = std::env::args().nth(1).unwrap();
    let run = || -> Result<(), retrace_formats::Problem> {
        let mut import = retrace_formats::Import::new(
            "file",
            std::io::BufReader::new(std::fs::File::open(&path)?),
            0,
        )?;
        let mut records = Vec::new();
        while import.step(&mut records)? {}
        for record in records {
            println!("{record:?}");
        }
        Ok(())
    };
    if let Err(problem) = run() {
        eprintln!("{problem}");
        std::process::exit(1);
    }
}
