package org.textspool;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> LAYERS =
      List.of(
          "cli war api",
          "app",
          "index sandbox",
          "job",
          "group",
          "delivery",
          "spool",
          "transport pacing format events",
          "message settings",
          "util");
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("org.textspool");

  @Test
  void packagesDependOnlyOnLowerLayers() {
    List<String> notLower = new ArrayList<>();
    for (String layer : LAYERS) {
      List<String> packages =
          Arrays.stream(layer.split(" ")).map(name -> "org.textspool." + name + "..").toList();
      notLower.addAll(packages);
      for (String own : packages) {
        String[] others =
            notLower.stream().filter(other -> !packages.contains(other)).toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(others)
            .check(PRODUCT);
      }
    }
    noClasses().should().resideOutsideOfPackages(notLower.toArray(String[]::new)).check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineKnowsJberetAndWeld() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.jberet..", "org.jboss.weld..")
        .check(PRODUCT);
  }
}
