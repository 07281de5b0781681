<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the service under each Boot in one run. SpringBootIT fills in the modules. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>all</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <modules>
    <!-- MODULES -->
  </modules>
</project>
