def log = new File(basedir, 'build.log').text
assert log.contains('Invalid value pigeon for configuration security.protocol')
assert log.contains('there are no credentials for the bucket exports')
assert !log.contains('at dev.sqlwarehouse')
