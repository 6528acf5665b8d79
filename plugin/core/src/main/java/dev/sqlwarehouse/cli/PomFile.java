package dev.sqlwarehouse.cli;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Holds the name and the settings that a pom spells out itself. Those of a parent or a profile take Maven to find. */
record PomFile(String artifactId, Map<String, String> settings) {
    private static final String CONFIGURATION =
            "/project/build//plugin[artifactId='warehouse-maven-plugin']/configuration/";

    static Optional<PomFile> in(Path folder) {
        Path file = folder.resolve("pom.xml");
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            var parsers = DocumentBuilderFactory.newInstance();
            parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            Document pom = parsers.newDocumentBuilder().parse(file.toFile());
            XPath paths = XPathFactory.newInstance().newXPath();
            Map<String, String> settings =
                    new HashMap<>(texts(paths, pom, "/project/properties/*[starts-with(name(), 'warehouse.')]", ""));
            settings.putAll(texts(paths, pom, CONFIGURATION + "*[not(*)]", Setting.PREFIX));
            settings.putAll(texts(paths, pom, CONFIGURATION + "vars/*", Setting.PREFIX + "var."));
            return Optional.of(
                    new PomFile(paths.evaluate("/project/artifactId", pom).strip(), settings));
        } catch (IOException | SAXException | ParserConfigurationException | XPathExpressionException failure) {
            throw new GoalException("cannot read " + file + ": " + failure.getMessage(), "");
        }
    }

    private static Map<String, String> texts(XPath paths, Document pom, String path, String prefix)
            throws XPathExpressionException {
        var elements = (NodeList) paths.evaluate(path, pom, XPathConstants.NODESET);
        return IntStream.range(0, elements.getLength())
                .mapToObj(elements::item)
                .collect(toMap(
                        element -> prefix + element.getNodeName(),
                        element -> element.getTextContent().strip(),
                        (first, last) -> last));
    }
}
