<?xml version="1.0" encoding="UTF-8"?>
<settings>
  <servers>
    <server>
      <id>production</id>
      <username>loader</username>
      <!-- hunter2-settings, under the master password in secrets/settings-security.xml -->
      <password>{VzWIGS58VaUH+XP6R/Z97dT07pVhJQnVJekHP8YHniXQ8vzCInEa4D+g9+fk30gl}</password>
    </server>
  </servers>
  <!-- What the outer build has downloaded is not downloaded again. -->
  <profiles>
    <profile>
      <id>outer-repository</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <repositories>
        <repository>
          <id>outer</id>
          <url>@localRepositoryUrl@</url>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>outer</id>
          <url>@localRepositoryUrl@</url>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
