package org.textspool.cli;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The flags of settings. They follow from their keys, so they are not annotated. */
final class SettingFlags {
  private SettingFlags() {}

  /** A mixin with a flag for each key. */
  static CommandSpec of(List<Key> keys) {
    CommandSpec mixin = CommandSpec.create().interpolateVariables(false);
    for (Key key : keys) {
      String fallback =
          key.fallback() == null || key.isSwitch() ? "" : " Default: " + key.fallback() + ".";
      OptionSpec.Builder option =
          OptionSpec.builder("--" + key.name()).description(key.help() + fallback).userObject(key);
      if (key.isSwitch()) {
        option.type(boolean.class);
      } else {
        boolean isPath = key.label().equals("DIR") || key.label().equals("FILE");
        option.type(isPath ? File.class : String.class).paramLabel(key.label());
      }
      // A secret's flag exists only to be refused without its value being echoed.
      mixin.addOption(option.hidden(key.exposure() == Key.Exposure.SECRET).build());
    }
    return mixin;
  }

  static CommandSpec quietHours() {
    return of(List.of(Keys.QUIET_HOURS, Keys.QUIET_ZONE, Keys.QUIET_HIGH));
  }

  /** The settings that were given as flags. */
  static Map<String, String> given(ParseResult parsed) {
    Map<String, String> given = new HashMap<>();
    for (OptionSpec option : parsed.matchedOptions()) {
      if (option.userObject() instanceof Key key) {
        if (key.exposure() == Key.Exposure.SECRET) {
          throw new SettingsException(
              "other users can read flags, so " + Settings.of(Map.of()).missing(key).getMessage());
        }
        given.put(
            key.name(),
            key.isSwitch()
                ? option.<Boolean>getValue().toString()
                : option.originalStringValues().get(0));
      }
    }
    return given;
  }
}
