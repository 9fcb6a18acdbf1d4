export const PAGE = `<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<title>Posy</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/web.css">
<script src="/web.js" defer></script>
<body><noscript>Posy's page needs JavaScript.</noscript></body>
</html>
`;

const PETALS = [0, 72, 144, 216, 288].map((turn) => `<circle cy="-8.5" r="6.2" transform="rotate(${turn})"/>`);

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-16 -16.8 32 32"><g fill="#d6457f">${PETALS.join("")}</g><circle r="4.4" fill="#ffd98a"/></svg>`;
