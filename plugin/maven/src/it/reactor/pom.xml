<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>it</groupId>
  <artifactId>reactor</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>orders</module>
    <module>clicks</module>
  </modules>

  <properties>
    <warehouse.url>jdbc:duckdb:../shared.duckdb</warehouse.url>
    <warehouse.sql>select *, version() from analytics.orders, analytics.clicks, analytics.answer</warehouse.sql>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.sqlwarehouse</groupId>
        <artifactId>warehouse-maven-plugin</artifactId>
        <version>@project.version@</version>
        <dependencies>
          <dependency>
            <groupId>org.duckdb</groupId>
            <artifactId>duckdb_jdbc</artifactId>
            <version>@other.duckdb.version@</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>
</project>
