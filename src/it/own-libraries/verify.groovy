import java.util.jar.JarFile

def read = { String path -> new File(basedir, path).getText('UTF-8') }

for (build in ['slf4j1', 'slf4j2']) {
  def receipt = { String test -> read("target/$build/com.example.SpeedTest/$test/receipt.json") }
  assert receipt('passes').contains('"outcome": "PASS"')
  assert receipt('regresses').contains('"outcome": "REGRESSION"')
  assert read("target/$build/index.html").contains('regresses')

  def report = read("target/surefire-reports/TEST-com.example.SpeedTest-${build}.xml")
  assert report =~ /tests="2" errors="0" skipped="0" failures="1"/
  assert report.contains('<failure message="REGRESSION decode at 64')
  assert report.contains('INFO com.example.SpeedTest - measured a llama-server')
  // The report names the class path. Tokenband must add neither library to it.
  assert !(report =~ /jackson-\w+-2\.(?!15\.)|oshi-/)
}

// The user's logger is at TRACE, and still hears nothing from us.
assert !(read('build.log') =~ /SLF4J(:|\([WE]\))|(TRACE|DEBUG|WARN) \S*oshi/)

// A class or service under another's name would clash with the user's copy.
def jar = new File(localRepositoryPath, "dev/tokenband/tokenband/$version/tokenband-${version}.jar")
new JarFile(jar).withCloseable { file ->
  def names = file.entries().findAll { !it.directory }*.name
  assert names.findAll { !(it =~ /^(dev\/tokenband|META-INF)\//) } == []
  assert names.findAll { it =~ /^META-INF\/services\/(?!dev\.tokenband|org\.junit)/ } == []
}
