assert new File(basedir, 'application.log').text == '1' : 'the library prints nothing of its own'

def host = new File(basedir, 'target/a host')
host.mkdirs()
assert new File(basedir, 'target/warehouse-app').renameTo(new File(host, 'app'))
assert new File(basedir, 'target/warehouse-app.zip').length() > 0
assert new File(host, 'app/warehouse.properties').readLines().containsAll('warehouse.target=production', 'warehouse.var.salt=${env.STAGE}-1')

def windows = System.getProperty('os.name').startsWith('Windows')
def options = ''
def run = { String... words ->
    def command = new ProcessBuilder([new File(host, 'app/bin/warehouse' + (windows ? '.cmd' : '')).path] + words.toList()).directory(host).redirectErrorStream(true)
    command.environment().putAll(STAGE: 'live', JAVA_OPTS: options, JAVA_HOME: System.getProperty('java.home'), WAREHOUSE_CACHE: new File(host, 'cache').path)
    def process = command.start()
    def output = process.inputStream.text
    assert process.waitFor() == 0 : output
    output
}

// The first lists its classes, the second archives them, and later ones start from that archive.
2.times { assert run('run').readLines().every { it.startsWith('[INFO] ') } }
options = '-Xlog:class+load'
assert windows || run('run').contains('dev.sqlwarehouse.cli.Program source: shared objects file')
options = ''
assert run('show', '--format', 'csv', '--sql', 'from live.answer').readLines() == ['stage', 'live']
run('docs')
assert new File(host, 'target/warehouse/site/lib/echarts/echarts.min.js').length() > 0
