<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that a copy of this folder works anywhere. -->
  <groupId>dev.sqlwarehouse</groupId>
  <artifactId>example-project</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Warehouse Example</name>
  <description>Ad attribution, product analytics and paid-media history.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.install.skip>true</maven.install.skip>
    <!-- The shop closes its books, and its ad accounts end their days, at midnight in New York. -->
    <warehouse.timeZone>America/New_York</warehouse.timeZone>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.sqlwarehouse</groupId>
        <artifactId>warehouse-maven-plugin</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <executions>
          <execution>
            <id>build-warehouse</id>
            <phase>install</phase>
            <goals>
              <goal>build</goal>
            </goals>
          </execution>
          <execution>
            <id>show-attribution</id>
            <phase>install</phase>
            <goals>
              <goal>show</goal>
            </goals>
            <configuration>
              <select>ads_attribution_summary</select>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn warehouse:run -Pgenerator fills the schema `generated` with invented events. -->
    <profile>
      <id>generator</id>
      <properties>
        <warehouse.directory>src/generator</warehouse.directory>
        <warehouse.schema>generated</warehouse.schema>
      </properties>
    </profile>
  </profiles>
</project>
