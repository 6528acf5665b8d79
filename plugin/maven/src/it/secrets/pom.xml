<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>it</groupId>
  <artifactId>secrets</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.sqlwarehouse</groupId>
        <artifactId>warehouse-maven-plugin</artifactId>
        <version>@project.version@</version>
        <configuration>
          <url>jdbc:postgresql://127.0.0.1/never_reached?password=hunter2-url</url>
          <password>hunter2-pom</password>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
