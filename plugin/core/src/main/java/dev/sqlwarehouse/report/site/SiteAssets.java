package dev.sqlwarehouse.report.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** Copies the files that are the same in every site: the page with what it links, and the libraries from their WebJars. */
final class SiteAssets {
    static final String PAGE = "index.html";

    private static final Pattern OWN_FILE = Pattern.compile("(?:src|href)=\"(app/[^\"]+)\"");
    private static final List<WebJar> WEB_JARS = List.of(
            new WebJar("org.webjars.npm", "d3", List.of("dist/d3.min.js", "LICENSE")),
            new WebJar("org.webjars.npm", "dagre", List.of("dist/dagre.min.js", "LICENSE")),
            new WebJar("org.webjars.npm", "echarts", List.of("dist/echarts.min.js", "LICENSE", "NOTICE")),
            new WebJar("org.webjars.npm", "marked", List.of("lib/marked.umd.js", "LICENSE")),
            new WebJar("org.webjars", "highlightjs", List.of("highlight.min.js")));

    private record WebJar(String group, String artifact, List<String> files) {
        String folder() throws IOException {
            var pom = new Properties();
            try (InputStream in = open("/META-INF/maven/" + group + "/" + artifact + "/pom.properties")) {
                pom.load(in);
            }
            return "/META-INF/resources/webjars/" + artifact + "/" + pom.getProperty("version") + "/";
        }
    }

    private SiteAssets() {}

    static void fetch(Libraries libraries) {
        libraries.require(Library.SITE);
    }

    static void copyTo(Path site) throws IOException {
        copy(PAGE, site.resolve(PAGE));
        String page = Files.readString(site.resolve(PAGE), UTF_8);
        for (String file :
                OWN_FILE.matcher(page).results().map(link -> link.group(1)).toList()) {
            copy(file, site.resolve(file));
        }
        for (WebJar jar : WEB_JARS) {
            for (String file : jar.files()) {
                String name = file.substring(file.lastIndexOf('/') + 1);
                copy(
                        jar.folder() + file,
                        site.resolve("lib").resolve(jar.artifact()).resolve(name));
            }
        }
    }

    private static void copy(String resource, Path file) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        try (InputStream in = open(resource)) {
            Files.copy(in, file);
        }
    }

    private static InputStream open(String resource) throws IOException {
        InputStream in = SiteAssets.class.getResourceAsStream(resource);
        if (in == null) {
            throw new IOException(resource + " is not on the plugin's class path");
        }
        return in;
    }
}
