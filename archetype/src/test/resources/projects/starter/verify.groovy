def project = new File(basedir, 'project/shop')

['.gitignore', '.mvn/jvm.config', 'README.md', 'warehouse.duckdb', '.warehouse-schema.json', '.vscode/settings.json',
 '.vscode/extensions/warehouse-templates/package.json', '.idea/jsonSchemas.xml'].each { name ->
    assert new File(project, name).isFile()
}

// The customers were snapshotted twice, and the second time added no version.
def versions = new File(project, 'history.csv').readLines().drop(1)
assert versions == ['1,free,DE', '2,pro,US', '3,free,JP']
