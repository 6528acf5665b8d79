<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>${version}</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.sqlwarehouse</groupId>
        <artifactId>warehouse-maven-plugin</artifactId>
        <version>@project.version@</version>
      </plugin>
    </plugins>
  </build>

  <!-- To build on a server, uncomment this and run `mvn warehouse:build -Pserver`. The user and password come from
       the <server> with the id `warehouse` in your settings.xml.
  <profiles>
    <profile>
      <id>server</id>
      <properties>
        <warehouse.url>jdbc:postgresql://localhost:5432/warehouse</warehouse.url>
        <warehouse.serverId>warehouse</warehouse.serverId>
        <warehouse.schema>analytics</warehouse.schema>
      </properties>
    </profile>
  </profiles>
  -->
</project>
