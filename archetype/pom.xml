<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sqlwarehouse</groupId>
    <artifactId>warehouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>warehouse-archetype</artifactId>
  <packaging>maven-archetype</packaging>
  <name>Warehouse Archetype</name>
  <description>A small working warehouse project to start from.</description>

  <properties>
    <archetype.version>3.4.1</archetype.version>
    <skipTests>false</skipTests>
    <!-- The generated project runs against this repository, so it gets the plugin just built and no other. -->
    <test.repository>${project.build.directory}/test-repository</test.repository>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sqlwarehouse</groupId>
      <artifactId>warehouse-maven-plugin</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <extensions>
      <extension>
        <groupId>org.apache.maven.archetype</groupId>
        <artifactId>archetype-packaging</artifactId>
        <version>${archetype.version}</version>
      </extension>
    </extensions>

    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
        <includes>
          <include>archetype-resources/pom.xml</include>
        </includes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
        <excludes>
          <exclude>archetype-resources/pom.xml</exclude>
        </excludes>
      </resource>
      <!-- What warehouse:editor writes. A test of the plugin keeps the example's copy current. -->
      <resource>
        <directory>../example-project</directory>
        <targetPath>archetype-resources</targetPath>
        <includes>
          <include>.warehouse-schema.json</include>
          <include>.vscode/settings.json</include>
          <include>.vscode/extensions.json</include>
          <include>.vscode/extensions/warehouse-templates/*</include>
          <include>.idea/jsonSchemas.xml</include>
          <include>.idea/templateLanguages.xml</include>
        </includes>
      </resource>
    </resources>

    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <!-- The default excludes, here and below, would drop .gitignore. -->
          <addDefaultExcludes>false</addDefaultExcludes>
          <useDefaultDelimiters>false</useDefaultDelimiters>
          <delimiters>
            <delimiter>@</delimiter>
          </delimiters>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <executions>
          <execution>
            <id>stage-plugin</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>install</goal>
            </goals>
            <configuration>
              <localRepositoryPath>${test.repository}</localRepositoryPath>
              <scope>test</scope>
              <skipInstallation>${skipTests}</skipInstallation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-archetype-plugin</artifactId>
        <version>${archetype.version}</version>
        <configuration>
          <useDefaultExcludes>false</useDefaultExcludes>
          <localRepositoryPath>${test.repository}</localRepositoryPath>
          <settingsFile>${project.basedir}/src/test/settings.xml</settingsFile>
          <!-- For the show goal that ends goal.txt; verify.groovy reads its output. -->
          <properties>
            <warehouse.sql>select customer_id, plan, country from analytics.customers_snapshot order by 1</warehouse.sql>
            <warehouse.format>csv</warehouse.format>
            <warehouse.output>history.csv</warehouse.output>
          </properties>
          <streamLogs>false</streamLogs>
          <skip>${skipTests}</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
