import { useQuery } from '@tanstack/react-query';
import { ImageOff } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { client } from '../daemon/client.ts';

/** The image is fetched with the token, and shown from a blob that lasts as long as the element. */
export function Picture({
  screenshotId,
  alt,
  className,
}: {
  screenshotId: number;
  alt: string;
  className: string;
}): ReactNode {
  const { data: bytes, error } = useQuery({
    queryKey: ['readScreenshot', { screenshotId }],
    // Browsers tell bitmaps apart by content; the fixed type keeps an SVG or a page from ever running as one.
    queryFn: async ({ signal }) =>
      new Blob([await (await client.readScreenshot({ screenshotId }, signal)).blob()], { type: 'image/png' }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const [source, setSource] = useState<string>();
  useEffect(() => {
    if (!bytes) return;
    const url = URL.createObjectURL(bytes);
    setSource(url);
    return () => URL.revokeObjectURL(url);
  }, [bytes]);

  if (source) return <img src={source} alt={alt} className={className} />;
  return (
    <span
      role="img"
      aria-label={error ? `${alt}: ${error.message}` : alt}
      className="grid aspect-16/10 place-items-center bg-subtle text-muted"
    >
      {error && <ImageOff />}
    </span>
  );
}
