def log = new File(basedir, 'build.log').text
assert log.contains('Invalid value pigeon for configuration security.protocol')
assert log.contains('there are no credentials for the bucket exports')
assert log.contains('Unrecognized connection property')
assert log.contains('names no supported engine')
assert !log.contains('at dev.sqlwarehouse')
