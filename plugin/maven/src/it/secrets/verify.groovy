def log = new File(basedir, 'build.log').text
assert log.contains('Configuring mojo')
assert !log.contains('hunter2')

// Each of the three is masked only if the plugin came to know it.
assert new File(basedir, 'target/warehouse/compiled/models/leaky.sql').text.trim() == "select '*****', '*****', '*****'"
