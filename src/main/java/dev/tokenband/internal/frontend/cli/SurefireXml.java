package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A run's results as a TEST-*.xml file, which CI systems read. */
final class SurefireXml {
  private static final Pattern NOT_IN_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  enum Ending {
    PASS,
    FAILURE,
    ERROR,
    SKIPPED
  }

  record Case(String name, double seconds, Ending ending, String message, String output) {}

  private SurefireXml() {}

  static void write(Path file, String suite, List<Case> cases) {
    // On a full disk, the old file could not be replaced.
    Disk.deleteTree(file);
    Disk.replace(
        file,
        out -> {
          try {
            XMLStreamWriter xml =
                XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", legal(suite));
            xml.writeAttribute(
                "time", Numbers.fixed(cases.stream().mapToDouble(Case::seconds).sum(), 3));
            xml.writeAttribute("tests", String.valueOf(cases.size()));
            xml.writeAttribute("failures", count(cases, Ending.FAILURE));
            xml.writeAttribute("errors", count(cases, Ending.ERROR));
            xml.writeAttribute("skipped", count(cases, Ending.SKIPPED));
            for (Case each : cases) {
              writeCase(xml, suite, each);
            }
            xml.writeEndDocument();
            xml.flush();
          } catch (XMLStreamException e) {
            throw new IOException(e);
          }
        });
  }

  private static void writeCase(XMLStreamWriter xml, String suite, Case test)
      throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("name", legal(test.name()));
    xml.writeAttribute("classname", legal(suite));
    xml.writeAttribute("time", Numbers.fixed(test.seconds(), 3));
    if (test.ending() != Ending.PASS) {
      xml.writeStartElement(test.ending().name().toLowerCase(Locale.ROOT));
      xml.writeAttribute("message", legal(test.message().lines().findFirst().orElse("")));
      if (test.ending() != Ending.SKIPPED) {
        xml.writeAttribute(
            "type",
            (test.ending() == Ending.FAILURE ? AssertionError.class : RuntimeException.class)
                .getName());
      }
      xml.writeCharacters(legal(test.message()));
      xml.writeEndElement();
    }
    xml.writeStartElement("system-out");
    xml.writeCharacters(legal(test.output()));
    xml.writeEndElement();
    xml.writeEndElement();
  }

  private static String count(List<Case> cases, Ending ending) {
    return String.valueOf(cases.stream().filter(each -> each.ending() == ending).count());
  }

  private static String legal(String text) {
    return NOT_IN_XML.matcher(text).replaceAll("?");
  }
}
