package dev.sqlwarehouse.app.packaging;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes the pom's settings into a package. A secret one is replaced by the variable that must give it, so that it is never silently at its default. */
record PackagedSettings(Map<String, String> pom, Secrets secrets, Log log) {
    private static final Set<Setting> OF_THE_BUILD = Set.of(Setting.DIRECTORY, Setting.SKIP, Setting.SERVER_ID);
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(password|secret|token)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env\\.\\w+}");

    void write(String project, Path file) throws IOException {
        secrets.addCredentialsOf(withoutVariables(pom.getOrDefault(Setting.URL.property(), "")));
        secrets.add(withoutVariables(pom.getOrDefault(Setting.PASSWORD.property(), "")));
        var kept = new Properties();
        kept.setProperty("project", project);
        for (Setting setting : Setting.values()) {
            String value = pom.getOrDefault(setting.property(), "");
            if (!value.isEmpty() && !OF_THE_BUILD.contains(setting)) {
                kept.setProperty(
                        setting.property(),
                        shown(
                                setting.property(),
                                value,
                                setting.isSecret() && setting != Setting.URL,
                                setting.variable()));
            }
        }
        pom.forEach((name, value) -> {
            if (name.startsWith(Setting.PREFIX + "var.") || name.startsWith(Setting.PREFIX + "arg.")) {
                kept.setProperty(
                        name,
                        shown(
                                name,
                                value,
                                SECRET_NAME.matcher(name).matches(),
                                name.replaceAll("\\W", "_").toUpperCase(Locale.ROOT)));
            }
        });
        if (pom.containsKey(Setting.SERVER_ID.property())) {
            log.info("The login in settings.xml is not packaged; give the program " + Setting.USER.variable() + " and "
                    + Setting.PASSWORD.variable());
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            kept.store(out, "These are the settings of the pom. The program's options and variables beat them.");
        }
    }

    private String shown(String name, String value, boolean isSecret, String variable) {
        String written = withoutVariables(value);
        if (written.isEmpty() || (!isSecret && secrets.mask(written).equals(written))) {
            return value;
        }
        log.info(name + " holds a secret, and is not packaged; give the program " + variable);
        return "${env." + variable + "}";
    }

    private static String withoutVariables(String value) {
        return VARIABLE.matcher(value).replaceAll("");
    }
}
