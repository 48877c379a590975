<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lakegate</groupId>
    <artifactId>lakegate-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lakegate-integration-tests</artifactId>
  <name>Lakegate integration tests</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <test.heap>4g</test.heap>
    <!-- One test keeps little more than one core busy. -->
    <test.forks>2</test.forks>
    <!-- Tests run each path a few times, where the optimizing compiler costs more than it gives. -->
    <!-- Their many sessions share generated code; the spark-submit tests keep Spark's defaults. -->
    <!-- Kryo refuses more than Java's serializer does, and many clusters are set to it. -->
    <test.jvm.options>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseParallelGC -Dspark.serializer=org.apache.spark.serializer.KryoSerializer -Dspark.sql.artifact.isolation.enabled=false -Dspark.sql.codegen.cache.maxEntries=2000</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lakegate</groupId>
      <artifactId>lakegate-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lakegate</groupId>
      <artifactId>lakegate-sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-avro_2.13</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.1_2.13</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-aws</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-azure</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.cloud.bigdataoss</groupId>
      <artifactId>gcs-connector</artifactId>
      <classifier>shaded</classifier>
      <scope>test</scope>
    </dependency>
    <!-- Hadoop's file system contract, which is written for JUnit 4. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- After packaging, because some tests hand the shaded jar to spark-submit. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx${test.heap} ${test.jvm.options} ${spark.jvm.options}</argLine>
          <forkCount>${test.forks}</forkCount>
          <systemPropertyVariables>
            <lakegate.fork>fork${surefire.forkNumber}</lakegate.fork>
            <lakegate.root>${maven.multiModuleProjectDirectory}</lakegate.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>benchmark</id>
      <properties>
        <test.jvm.options>-XX:ReservedCodeCacheSize=400m</test.jvm.options>
        <test.forks>1</test.forks>
      </properties>
      <build>
        <plugins>
          <!-- Brings the console's rows into the table and the plot, if only its benchmark ran. -->
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="dev.lakegate.it.bench.Results" classpathref="maven.test.classpath"
                          dir="${project.basedir}" fork="true" failonerror="true"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>soak</id>
      <properties>
        <test.jvm.options>-XX:ReservedCodeCacheSize=400m</test.jvm.options>
        <test.forks>1</test.forks>
      </properties>
    </profile>
  </profiles>
</project>
