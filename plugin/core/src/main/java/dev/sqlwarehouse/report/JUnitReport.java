package dev.sqlwarehouse.report;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.run.NodeResult;
import java.io.StringWriter;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes test results in the XML that CI servers read. A warning passes, with its message as output. */
record JUnitReport(Secrets secrets) {
    String of(Manifest manifest, List<NodeResult> results) {
        var text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", manifest.project());
            xml.writeAttribute("tests", String.valueOf(results.size()));
            xml.writeAttribute("failures", count(results, Status.FAIL));
            xml.writeAttribute("errors", count(results, Status.ERROR));
            xml.writeAttribute("skipped", count(results, Status.SKIPPED));
            for (NodeResult result : results) {
                testCase(xml, manifest, result);
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException impossible) {
            throw new IllegalStateException(impossible);
        }
        return text.toString();
    }

    private void testCase(XMLStreamWriter xml, Manifest manifest, NodeResult result) throws XMLStreamException {
        Node node = result.node();
        String owner = node instanceof Check test
                ? test.owner().map(id -> manifest.node(id).name()).orElse("singular")
                : node.kind().word();
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", printable(manifest.project() + "." + owner));
        xml.writeAttribute("name", printable(node.name()));
        xml.writeAttribute("time", Artifacts.seconds(result.took()).toPlainString());
        if (result.status() != Status.PASS) {
            String explanation = result.status() == Status.SKIPPED
                    ? result.outcome().detail()
                    : Console.explanation(result.outcome());
            xml.writeStartElement(
                    switch (result.status()) {
                        case FAIL -> "failure";
                        case ERROR -> "error";
                        case SKIPPED -> "skipped";
                        default -> "system-out";
                    });
            if (result.status() != Status.WARN) {
                xml.writeAttribute(
                        "message", printable(explanation.lines().findFirst().orElse("")));
            }
            xml.writeCharacters(printable(explanation));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    // XML 1.0 cannot hold control characters at all.
    private String printable(String text) {
        return TerminalText.inert(secrets.mask(text));
    }

    private static String count(List<NodeResult> results, Status status) {
        return String.valueOf(
                results.stream().filter(result -> result.status() == status).count());
    }
}
