def statuses = new File(basedir, 'history.csv').readLines().tail().collect { it.split(',')[1] }
assert statuses.sort() == ['configured', 'typed']

def log = new File(basedir, 'build.log').text
assert log.contains('models/ported.sql:2: this is Jinja')
assert !log.contains('at dev.sqlwarehouse')

// The site's libraries are not on the plugin's class path until the goal asks for them.
assert new File(basedir, 'target/warehouse/site/lib/echarts/echarts.min.js').length() > 0
