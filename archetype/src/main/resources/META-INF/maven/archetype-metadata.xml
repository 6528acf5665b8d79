<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="http://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0"
                      name="warehouse">
  <!-- Nothing is filtered: Velocity would read the models' ${...} and the README's headings as its own. -->
  <fileSets>
    <fileSet filtered="false" encoding="UTF-8">
      <directory>src/main/warehouse</directory>
      <includes>
        <include>**/*.*</include>
      </includes>
    </fileSet>
    <fileSet filtered="false" encoding="UTF-8">
      <directory>.mvn</directory>
      <includes>
        <include>jvm.config</include>
      </includes>
    </fileSet>
    <fileSet filtered="false" encoding="UTF-8">
      <directory/>
      <includes>
        <include>README.md</include>
        <include>.gitignore</include>
        <include>.warehouse-schema.json</include>
        <include>.vscode/**</include>
        <include>.idea/*</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
