assert new File(basedir, 'application.log').text == '1' : 'the library prints nothing of its own'

def host = new File(basedir, 'target/a host')
host.mkdirs()
assert new File(basedir, 'target/warehouse-app').renameTo(new File(host, 'app'))
assert new File(basedir, 'target/warehouse-app.zip').length() > 0

def windows = System.getProperty('os.name').startsWith('Windows')
def run = { String... words ->
    def command = new ProcessBuilder([new File(host, 'app/bin/warehouse' + (windows ? '.cmd' : '')).path] + words.toList()).directory(host).redirectErrorStream(true)
    command.environment().putAll(STAGE: 'live', JAVA_HOME: System.getProperty('java.home'), WAREHOUSE_CACHE: new File(host, 'cache').path)
    def process = command.start()
    def output = process.inputStream.text
    assert process.waitFor() == 0 : output
    output
}

// The first lists its classes, the second archives them, and the third starts from that archive.
3.times { assert run('run').readLines().every { it.startsWith('[INFO] ') } }
assert windows || new File(host, 'cache').listFiles().any { it.name.endsWith('.jsa') && it.length() > 0 }
assert run('show', '--format', 'csv', '--sql', 'from live.answer').readLines() == ['stage', 'live']
run('docs')
assert new File(host, 'target/warehouse/site/lib/echarts/echarts.min.js').length() > 0
