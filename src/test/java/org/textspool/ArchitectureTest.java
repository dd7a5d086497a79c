package org.textspool;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAnnotation;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;
import org.textspool.store.Transaction;
import org.textspool.util.Disk;

class ArchitectureTest {
  private static final List<String> LAYERS =
      List.of(
          "cli war",
          "api sandbox",
          "app",
          "upgrade",
          "job search hooks inbound",
          "schedule group",
          "policy",
          "routing store",
          "spool",
          "transport",
          "pacing format events",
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
            notLower.stream().filter(other -> !other.equals(own)).toArray(String[]::new);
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
  void noMutableFieldIsVisibleOutsideItsClass() {
    // Containers and picocli fill the annotated ones in once.
    fields()
        .that()
        .areNotFinal()
        .and(
            not(
                annotatedWith(
                    DescribedPredicate.<JavaAnnotation<?>>describe(
                        "injected",
                        annotation ->
                            annotation.getRawType().getName().matches("(jakarta|picocli)\\..*")))))
        .should()
        .bePrivate()
        .check(PRODUCT);
  }

  @Test
  void noLockIsVisibleOutsideItsClass() {
    fields()
        .that()
        .haveRawType(assignableTo(Lock.class).or(equivalentTo(Object.class)))
        .should()
        .bePrivate()
        .check(PRODUCT);
    noMethods().should().haveRawReturnType(assignableTo(Lock.class)).check(PRODUCT);
  }

  @Test
  void onlyTheSpoolMovesAFile() {
    noClasses()
        .that()
        .resideOutsideOfPackages("org.textspool.spool", "org.textspool.upgrade")
        .and()
        .doNotBelongToAnyOf(Disk.class)
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "that moves or links",
                call ->
                    call.getTargetOwner().isEquivalentTo(Files.class)
                        && call.getName().matches("move|createLink")))
        .check(PRODUCT);
  }

  @Test
  void onlyTheStoreAndTheSearchHoldSql() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..store..", "..search..", "..upgrade..")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "that runs a statement",
                call ->
                    (call.getTargetOwner().isEquivalentTo(Transaction.class)
                            && !call.getName().equals("once"))
                        || call.getTargetOwner().isAssignableTo(Statement.class)))
        .check(PRODUCT);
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
